import unittest
from xml.etree import ElementTree

from devtools import chart


class Chart(unittest.TestCase):
    def test_bars_are_sorted_and_as_long_as_their_shares(self) -> None:
        svg = ElementTree.fromstring(chart.draw({"gfx1030": {"a<b": 0.5, "sum": 1.25}}, "a GPU"))
        bars = [each for each in svg if each.get("height") == str(chart.BAR - 1)]
        self.assertEqual([int(bar.attrib["width"]) / chart.UNIT for bar in bars], [1.25, 0.5])
        self.assertLess(chart.LEFT + 1.25 * chart.UNIT, int(svg.attrib["width"]))
        self.assertEqual([each.text for each in svg if each.get("text-anchor") == "end"], ["sum", "a<b"])
