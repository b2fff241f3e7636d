"""Reading a million clean rows, in CPU time."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import coda_widgets as cw

from .measuring import Rows, ms, ratio, verdict

_ROWS, _RUNS, _TARGET = 1_000_000, 7, 1.5
_FORMATS = {"up to 4 decimals": "%.10g", "always 4 decimals": "%.4f", "all digits": None}


def _cpu_seconds(read: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    read(path)
    return time.process_time() - start


def rows() -> Rows:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.lognormal(3, 1, (_ROWS, 8))).add_prefix("part")
    table["group"] = random.choice(["east", "west", "south"], _ROWS)
    table["count"] = random.integers(0, 1000, _ROWS)
    yield [f"{_ROWS:,} × 10", "pandas", "read_table", "ratio", f"at most {_TARGET}×"]
    with TemporaryDirectory() as folder:
        for name, style in _FORMATS.items():
            written = table.round(4) if style else table
            written.to_csv(path := Path(folder, "table.csv"), index=False, float_format=style)
            # In turns, so that both meet the same load on the machine.
            runs = [
                (_cpu_seconds(pd.read_csv, path), _cpu_seconds(cw.read_table, path))
                for _ in range(_RUNS)
            ]
            theirs, ours = np.median(runs, axis=0)
            yield [
                name,
                ms(theirs),
                ms(ours),
                ratio(ours / theirs),
                verdict(ours <= _TARGET * theirs),
            ]
