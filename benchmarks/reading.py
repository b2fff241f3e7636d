"""Reading a million clean rows."""

import csv
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import coda_widgets as cw

from .measuring import Rows, ms, ratio, verdict

_ROWS, _RUNS, _TARGET = 1_000_000, 5, 1.5


def _seconds(read: Callable[..., object], path: Path, **options: Any) -> float:
    start = time.perf_counter()
    read(path, **options)
    return time.perf_counter() - start


def _files() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """The name of each kind of file, its simulated table, and the arguments that write it."""
    random = np.random.default_rng(0)
    amounts = pd.DataFrame(random.lognormal(3, 1, (_ROWS, 8))).add_prefix("part")
    labelled = amounts.round(3).assign(
        id=[f"S{i}" for i in range(_ROWS)], group=random.choice(["east", "west", "south"], _ROWS)
    )
    yield "whole numbers", (10 * amounts).astype(int), {}
    yield "up to 4 decimals", amounts.round(4), {}
    yield "all digits", amounts, {}
    yield "with an id and a group", labelled, {}
    yield "the same, text quoted", labelled, {"quoting": csv.QUOTE_NONNUMERIC}
    yield "the same, decimal commas", labelled, {"sep": ";", "decimal": ","}


def rows() -> Rows:
    yield [f"{_ROWS:,} rows of 8 parts", "pandas", "read_table", "ratio", f"at most {_TARGET}×"]
    with TemporaryDirectory() as folder:
        for name, table, style in _files():
            table.to_csv(path := Path(folder, "table.csv"), index=False, **style)
            marks = {key: value for key, value in style.items() if key != "quoting"}
            # In turns, so that both meet the same load on the machine.
            runs = [
                (_seconds(pd.read_csv, path, **marks), _seconds(cw.read_table, path))
                for _ in range(_RUNS)
            ]
            theirs, ours = np.median(runs, axis=0)
            met = verdict(ours <= _TARGET * theirs)
            yield [name, ms(theirs), ms(ours), ratio(ours / theirs), met]
