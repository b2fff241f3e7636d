"""A file is replaced whole or not at all, and never if it holds the data."""

import io
import os
import subprocess
import sys

import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.export.files import write_whole

DATA = cw.simulate(1, n=30).data
MODEL = ["x1", "x2", "x3"], "response"


def saved(path):
    (DATA.to_excel if path.suffix == ".xlsx" else DATA.to_csv)(path, index=False)
    return path.read_bytes()


def with_pandas(path):
    return pd.read_excel(path, engine="openpyxl") if path.suffix == ".xlsx" else pd.read_csv(path)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:pandas")
@pytest.mark.parametrize("name", ["study.csv", "study.xlsx"])
@pytest.mark.parametrize("read", [str, cw.read_table, with_pandas])
def test_an_export_spares_the_data(tmp_path, name, read):
    content = saved(path := tmp_path / name)
    result = cw.fit(read(path), *MODEL)
    with pytest.raises(cw.CodaError, match="holds your data"):
        result.export(path)
    assert path.read_bytes() == content
    for _ in range(2):
        result.export(path.with_stem("results"))


def test_a_file_that_was_read_is_spared_by_every_writer_under_every_name(tmp_path):
    content = saved(path := tmp_path / "run.py.csv")
    cw.read_table(path)
    os.link(path, other_name := tmp_path / "report.html")
    app = cw.explore(DATA, *MODEL)
    for write in (
        lambda: app.result.export(tmp_path / "run.py"),
        lambda: app.result.export(other_name),
        lambda: app.save(path, overwrite=True),
    ):
        with pytest.raises(cw.CodaError, match="holds your data"):
            write()
    assert path.read_bytes() == content
    assert sorted(each.name for each in tmp_path.iterdir()) == ["report.html", "run.py.csv"]


def test_a_buffer_is_refused_with_the_way_to_get_text():
    with pytest.raises(cw.CodaError, match=r"takes a path.*not BytesIO.*to_html"):
        cw.fit(DATA, *MODEL).export(io.BytesIO())


def test_a_read_only_file_is_left_alone(tmp_path):
    path = write_whole(tmp_path / "a.json", "old")
    path.chmod(0o444)
    with pytest.raises(cw.CodaError, match="read-only"):
        write_whole(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def has_unnamed_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except (AttributeError, OSError):
        return False
    return True


@pytest.mark.parametrize("dies_in", ["fsync", "replace"])
def test_a_killed_save_leaves_nothing_that_lasts(tmp_path, dies_in):
    path = write_whole(tmp_path / "a.json", "old")
    script = (
        "import os, sys; from coda_widgets.export.files import write_whole;"
        f"os.{dies_in} = lambda *_: os._exit(9); write_whole(sys.argv[1], 'new')"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_text() == "old"
    if dies_in == "fsync" and has_unnamed_files(tmp_path):
        assert list(tmp_path.iterdir()) == [path]
    write_whole(path, "newer")
    assert list(tmp_path.iterdir()) == [path]
