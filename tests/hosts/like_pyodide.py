"""A session in which, as in Pyodide, no thread or process starts and compiled extras are absent.

test_limits.py runs it as a program, in an empty folder.
"""

import ctypes
import os
import sys
import threading
from pathlib import Path


def forbid_threads():
    """No stack this large can be had, so Arrow's threads fail to start as Python's do."""
    libc, attributes = ctypes.CDLL(None), ctypes.create_string_buffer(256)
    libc.pthread_attr_init(attributes)
    libc.pthread_attr_setstacksize(attributes, ctypes.c_size_t(1 << 60))
    assert libc.pthread_setattr_default_np(attributes) == 0


def no_process(*arguments, **options):
    raise OSError("emscripten does not support processes.")


def session():
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    import pytest
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import display
    from pyarrow import parquet
    from traitlets.config import Config

    import coda_widgets as cw

    with pytest.raises(RuntimeError, match="start new thread"):
        threading.Thread().start()
    InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    rng, parts = np.random.default_rng(1), ["a", "b", "c"]
    table = pd.DataFrame(rng.lognormal(size=(25_000, 3)), columns=parts)
    table["y"] = np.log(table.a / table.b) + rng.normal(size=len(table))
    table["group"] = rng.choice(["left", "right"], len(table))
    logs = np.column_stack([np.ones(len(table)), np.log(table[parts])])
    slopes = np.linalg.lstsq(logs, table.y)[0][1:]
    expected = (slopes[0] - slopes[1]) / np.sqrt(2)

    arrow = pa.Table.from_pandas(table, nthreads=1)
    table.to_csv("table.csv", index=False)
    parquet.write_table(arrow, "table.parquet")
    for number, data in enumerate([table, arrow, "table.parquet", "table.csv"]):
        app = cw.explore(data, parts, "y", state=f"work{number}.json")
        display(app)
        app.sbp = (("a", "b"), "c")
        assert app.result.coefficients.estimate["y2"] == pytest.approx(expected)
        assert cw.explore(data, state=f"work{number}.json").spec == app.spec

    for view in app.views:
        app.view = view.title
    display(app.result.plot_coefficients())
    for name in ("report.html", "tables.xlsx", "script.py"):
        app.result.export(name)
        assert Path(name).stat().st_size > 0
    for refused, remedy in [
        (lambda: cw.read_table("tables.xlsx"), "python-calamine"),
        (lambda: app.result.export("chart.svg"), "from its menu"),
    ]:
        with pytest.raises(cw.CodaError, match=remedy):
            refused()
    print("finished")


if __name__ == "__main__":
    import subprocess

    forbid_threads()
    del os.link
    subprocess._fork_exec = no_process
    absent = ["python_calamine", "vl_convert", "pyreadstat", "rdata", "biom", "polars", "sklearn"]
    sys.modules.update(dict.fromkeys([*absent, "openpyxl", "docx", "Bio"]))
    session()
