"""The code behind the commands in scripts/. Standard library only."""
