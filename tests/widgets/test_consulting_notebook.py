"""The consulting notebook tells what was done to its cells, and follows the explorer."""

import json
from pathlib import Path

NOTEBOOK = Path(__file__).parents[2] / "examples/09-consulting.ipynb"


def test_it_reports_what_was_read_and_widens_its_intervals_after_exploring(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    names = {}
    for source in sources[:-1]:
        exec(source, names)
    printed = capsys.readouterr().out
    assert "read 'north' as 'North'" in printed
    assert "In 'Radio', read text as numbers" in printed
    assert "Scheffé" not in printed
    names["app"].scheffe = True
    exec(next(source for source in sources if ".meaning()" in source), names)
    assert "Scheffé interval" in capsys.readouterr().out
    names["app"].close()
