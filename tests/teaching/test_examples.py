"""The example notebooks run, say what their outputs show, and can be copied out."""

import tomllib
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import coda_widgets as cw

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(path.name for path in (ROOT / "examples").glob("*.ipynb"))

FRESH = """
from coda_widgets.page.base import _open_widgets
for widget in list(_open_widgets):
    widget.close()
get_ipython().run_line_magic("reset", "-f")
"""
# An explorer may be without a fit only if it waits for data, a prediction or a search.
NO_ERRORS = """
from coda_widgets.widgets.analysis_widget import AnalysisWidget
from coda_widgets.page.base import _open_widgets
from pytest import approx
apps = [widget for widget in _open_widgets if isinstance(widget, AnalysisWidget)]
for each in apps:
    waits = each.data is None or getattr(each, "hidden", False) or "cw.select" in str(each.error)
    assert waits or not each.error, each.error
"""
# What each notebook's prose says about its own output.
CLAIMS = {
    "01": """
assert round(app.result.coefficients.estimate["y3"], 1) == 50.8
assert round(app.result.meaning().estimate["y3"], 1) == 3.4
assert round(app.result.comparison.aic["composition_only"] - app.result.comparison.aic.full) == 103
""",
    "02": """
assert round(classical.estimate["ln(shucked)"], 1) == -4.3
assert list(pieces["share + size"]) == approx(list(classical.estimate[1:]))
(exercise,) = apps
assert list(exercise.simulation.log_coefficients.round(2)) == [0.69] * 3
assert list(exercise.exercise.start.tests.p_value[["composition", "total"]] < 0.05) == [False, True]
""",
    "03": """
assert round(other.coefficients.estimate["y3"], 2) == 50.76
assert result.coefficients.label["y2"] == "grading" and result.coefficients.p_value["y2"] > 0.05
""",
    "04": 'assert by_total.p_value["none"] < 0.001 and by_total.p_value["geometric"] > 0.05',
    "05": """
assert (ordinal.coefficients.std_error[:4] < binary.coefficients.std_error[1:5]).all()
brant = ordinal.proportional_odds().p_value
assert brant["overall"] < 0.001 and brant.drop("overall").idxmin() == "alcohol"
narrow, wide = (fit.coefficients[1:4] for fit in (poisson, poisson.refit(family="negbin")))
assert (wide.std_error / narrow.std_error).between(1.8, 2.3).all()
assert ((narrow.p_value < 0.05) & (wide.p_value > 0.05)).sum() == 2
acids = apps[0].result.coefficients.set_index("label").estimate["fixed_acidity / volatile_acidity"]
assert round(acids, 2) == 1.65
""",
    "06": """
y2 = sensitivity.coefficients.estimate.unstack().y2.round(2)
assert (y2.min(), y2.max()) == (0.84, 1.07) and not sensitivity.fragile_terms
""",
    "07": """
assert len(balances) == 2 * 3025
beforehand, best, best_by_scheffe = false_alarms
assert 0.03 < beforehand < 0.07 and 0.65 < best < 0.75 and best_by_scheffe <= 0.05
assert false_yes["search ignored"] > 0.25 and false_yes["search counted"] <= 0.07
assert (answers == "Yes").sum() <= 7 and (answers == "Unclear").sum() >= 10
""",
    "08": """
assert list(fit.coefficients.estimate) == approx([0.65, 0.25], abs=0.01)
assert matrix.tests.p_value["coast"] < 0.001
""",
    "09": """
assert result.n == 237 and not result.diagnostics().concern.any()
assert "Advertising and sales" in (folder / "report.html").read_text("utf-8")
assert "S001" not in (folder / "report.html").read_text("utf-8")
""",
    "10": """
assert (chosen.weights[signature.index] / signature).between(0.01, 1).all()
assert chosen.score > chosen.baseline + 0.15 and nothing.parts == ()
bystanders = chosen.stability.drop(signature.index).max()
assert sorted(chosen.stability[signature.index] > bystanders + 0.2) == [False, True, True, True]
assert confirmed.coefficients.ci_low["y1"] > 0
""",
    "11": """
checks = [fit.proportional_hazards().p_value for fit in (first, stratified)]
assert list(checks[0].index[checks[0] < 0.05]) == ["overall", "smoker[yes]"]
assert checks[1]["overall"] > 0.05
moves = stratified.substitutions([10]).estimate
assert round(moves["light", "moderate", 10], 2) == 0.90 and moves["vigorous"].isna().all()
assert round(exercises.hazards().result.effects(2).estimate["t"], 2) == 0.62
assert pooled.coefficients.ci_high["y1"] < 0 < mixed.coefficients.ci_low["y1"]
assert split.coefficients.ci_high["between:y1"] < 0 < split.coefficients.ci_low["within:y1"]
""",
    "so": """
import inspect
made = [f for name, f in inspect.getmembers(exercises, inspect.isfunction) if name[0] != "_"]
fresh = [f(*["Ada"] * ("name" in inspect.signature(f).parameters)) for f in made]
assert not any(each.check().right.any() for each in fresh)
solved = {text for each in apps if each.solved for text in each.check().question}
assert solved == {text for each in fresh for text in each.check().question}
""",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs cells in one warm kernel, in a copy of the examples."""
    folder = cw.copy_examples(tmp_path_factory.mktemp("examples"), solutions=True)
    resources = {"metadata": {"path": str(folder)}}
    client = NotebookClient(nbformat.v4.new_notebook(), timeout=60, resources=resources)

    def run_cells(cells):
        client.nb.cells = cells
        client.reset_execution_trackers()
        for index, cell in enumerate(cells):
            client.execute_cell(cell, index)

    with client.setup_kernel():
        client.kc.allow_stdin = True  # as under a page, so that Python draws no pictures
        yield run_cells


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_and_its_prose_is_true(name, run):
    cells = nbformat.read(ROOT / "examples" / name, 4).cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    code = nbformat.v4.new_code_cell
    run([code(FRESH), *cells, code(NO_ERRORS), code(CLAIMS[name[:2]])])
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


def test_the_wheel_holds_all_that_is_copied(tmp_path):
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    names = [path.name for path in cw.copy_examples(tmp_path, solutions=True).iterdir()]
    assert set(NOTEBOOKS) < set(names)
    packed = {f"examples/{name}": f"coda_widgets/examples/{name}" for name in names}
    assert build["targets"]["wheel"]["force-include"] == packed


def test_copying_again_keeps_edits_and_gives_solutions_only_on_request(tmp_path):
    folder = cw.copy_examples(tmp_path / "new" / "class")
    assert not (folder / "solutions.ipynb").exists()
    (folder / "01-tour.ipynb").write_text("mine")
    (folder / "exercises.py").unlink()
    with pytest.warns(UserWarning, match="Kept your own '01-tour.ipynb'"):
        cw.copy_examples(folder, solutions=True)
    assert (folder / "01-tour.ipynb").read_text() == "mine"
    assert (folder / "exercises.py").exists()
    assert (folder / "solutions.ipynb").exists()
    with pytest.raises(cw.CodaError, match="Choose another folder"):
        cw.copy_examples(folder / "01-tour.ipynb")
