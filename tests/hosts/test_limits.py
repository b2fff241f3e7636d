"""Hosts that lack threads, memory or UTF-8, imitated in processes of their own."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

import coda_widgets as cw
from coda_widgets.page import converter

needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="imitated on Linux")

UNDER_A_LIMIT = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (5 << 30, 5 << 30))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
import coda_widgets as cw
result = cw.fit(cw.datasets.load("concrete"), ["binder", "water"], "strength")
try:
    result.export("chart.svg")
except cw.CodaError as error:
    print(error)
result.export("report.html")
"""


def printed_by(folder, *arguments, **variables):
    root = str(Path(cw.__file__).parents[1])
    environment = os.environ | {"PYTHONPATH": root, "IPYTHONDIR": str(folder)} | variables
    environment["OPENBLAS_NUM_THREADS"] = "1"
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@needs_glibc
def test_an_explorer_fits_and_saves_without_threads_or_optional_readers(tmp_path):
    printed = printed_by(tmp_path, Path(__file__).with_name("like_pyodide.py"))
    assert printed.endswith("finished\n")
    assert "Traceback" not in printed


@needs_glibc
def test_python_outlives_a_picture_that_is_refused_memory(tmp_path):
    printed = printed_by(tmp_path, "-c", UNDER_A_LIMIT)
    assert (tmp_path / "chart.svg").exists() != ("ulimit -v" in printed)
    assert (tmp_path / "report.html").exists()


def test_pictures_are_drawn_again_after_their_process_was_ended():
    spec = {"mark": "text", "data": {"values": [{}]}, "encoding": {"text": {"value": "Łódź"}}}
    first = converter.svg_of(spec)
    worker = converter._workers[os.getpid()]
    worker.kill()
    worker.wait()
    assert converter.svg_of(spec) == first
    assert "Łódź" in first.decode()


def test_a_script_prints_any_name_where_the_code_page_lacks_its_letters(tmp_path):
    table = cw.datasets.load("concrete").rename(columns={"age_days": "Łódź"})
    result = cw.fit(table, ["binder", "water"], "strength", covariates=["Łódź"])
    result.export(tmp_path / "script.py")
    assert "Łódź" in printed_by(tmp_path, "script.py", PYTHONIOENCODING="cp1252")
