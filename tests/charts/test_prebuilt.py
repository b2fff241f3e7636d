import json
import subprocess
import sys

from coda_widgets.charts.plot import PREBUILT

_FIRST_SCREEN = """
import sys
import coda_widgets as cw
app = cw.explore(cw.datasets.load("concrete"), **cw.datasets.info("concrete").suggested)
assert sum(block.kind == "chart" for block in app._drawn.values()) == 3
assert "altair" not in sys.modules
"""
_FRESH_BUILD = """
import json
from coda_widgets.charts.prebuilt import specifications
print(json.dumps(specifications()))
"""


def test_the_first_screen_needs_no_altair_and_the_prebuilt_charts_are_current():
    """If they differ, run `python -m coda_widgets.charts.prebuilt`."""
    command = [sys.executable, "-c", _FIRST_SCREEN + _FRESH_BUILD]
    fresh = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    kept = json.loads(PREBUILT.read_text("utf-8"))
    assert [name for name in fresh | kept if fresh.get(name) != kept.get(name)] == []
