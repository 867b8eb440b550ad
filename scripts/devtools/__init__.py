"""The code behind the commands in scripts/. Standard library only."""

import sys

if sys.hexversion < 0x030A0000:
    sys.exit("error: these scripts need Python 3.10 or later")
