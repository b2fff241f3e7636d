import io
import pickle

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from coda_widgets.names import Names
from tests.widgets.page import Page

DATA = cw.datasets.load("concrete").head(200).assign(mix=["odd", "even"] * 100)
MODEL = {"parts": ["binder", "water", "fine_aggregate"], "response": "strength"}
MODEL |= {"covariates": ["log_age", "mix"], "by": "mix"}
LABELS = {"binder": "Binder", "strength": "Strength", "log_age": "Age", "mix": "Batch"}


def test_labels_change_no_key_and_refit_nothing():
    plain = cw.fit(DATA, **MODEL)
    named = plain.refit(labels=LABELS, units={"strength": "MPa"})
    assert named.nested is plain.nested
    for method in ("meaning", "effects", "per_part", "pairwise", "by_group", "compare_totals"):
        assert getattr(named, method)().index.equals(getattr(plain, method)().index), method
    numbers = [each.coefficients.drop(columns="label") for each in (plain, named)]
    pd.testing.assert_frame_equal(*numbers)
    assert named.partial_residuals("log_age").equals(plain.partial_residuals("log_age"))
    assert named.coefficients.loc["mix[odd]", "label"] == "Batch: odd vs even"
    assert "MPa in mean Strength" in named.meaning()["sentence"].iloc[0]
    assert pickle.loads(pickle.dumps(named)).names == named.names


def test_a_column_called_like_one_of_our_words_changes_none_of_them():
    data = DATA.rename(columns={"log_age": "size", "water": "total", "mix": "mean"})
    labels = {"size": "Age", "total": "Water", "mean": "Batch"}
    parts = ["binder", "total", "fine_aggregate"]
    result = cw.fit(data, parts, "strength", covariates=["size", "mean"], labels=labels)
    sentence = result.meaning().loc["y2", "sentence"]
    assert "in mean strength" in sentence
    assert "overall size, Age and Batch held fixed" in sentence
    assert result.coefficients.loc["t", "label"] == "total (geometric)"


_TEXTS = st.sampled_from(["a", "b", "c", "x", "x (a)", "b (a)", "x (a) (b)", ""])


@settings(derandomize=True, deadline=None)
@given(st.lists(_TEXTS.filter(bool), unique=True), st.dictionaries(_TEXTS, _TEXTS))
def test_no_two_columns_are_called_alike(columns, labels):
    names = Names.of(pd.DataFrame(columns=columns), labels)
    assert len(set(names.each(columns))) == len(columns)
    assert all(names(column).startswith(labels.get(column) or column) for column in columns)


def test_a_message_is_reworded_once_and_only_where_it_quotes_a_column():
    names = Names({"a": "b", "b": "a", "s t": r"\1"})
    assert names.in_message("'a' and 'b', a's 'c', 's t'") == r"'b' and 'a', a's 'c', '\1'"


@pytest.mark.parametrize(
    ("labels", "message"),
    [({"bindr": "B"}, "Did you mean 'binder'"), ({"binder": 3}, "give text"), (["B"], "a dict")],
)
def test_a_mistaken_label_is_refused(labels, message):
    with pytest.raises(cw.CodaError, match=message):
        cw.fit(DATA, **MODEL, labels=labels)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_a_files_labels_are_used_unless_replaced_and_survive_a_join(tmp_path, suffix):
    table = DATA.assign(id=[f"M{row}" for row in range(len(DATA))])
    write = getattr(pyreadstat, f"write_{suffix}")
    files = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    write(table[["id", *MODEL["parts"]]], files[0], column_labels={"binder": "B", "water": "W"})
    write(table[["id", "strength"]], files[1], column_labels={"strength": "S"})
    data = cw.read_table(files[0], join=files[1])
    result = cw.fit(data[data.water > 0], ["Binder", "water", "fine_aggregate"], "strength")
    assert result.names.each(["Binder", "water", "strength"]) == ["B", "W", "S"]
    changed = result.refit(labels={"water": "", "strength": "Mine"})
    assert changed.names.each(["Binder", "water", "strength"]) == ["B", "water", "Mine"]


def test_labels_typed_on_screen_show_at_once_are_undone_and_are_saved(tmp_path):
    page = Page(app := cw.explore(DATA, **MODEL, view="Pairs", state=tmp_path / "a.json"))
    fits = app.result.nested
    page.open("Prepare")
    page.choose("Label of binder", " Cement  and slag ")
    page.choose("Unit of strength", "MPa")
    assert (app.labels, app.units) == ({"binder": "Cement and slag"}, {"strength": "MPa"})
    assert app.result.nested is fits
    assert "Cement and slag" in page.blocks("chart")[0].props["params"]["labels"]
    assert cw.explore(DATA, state=app.state).names == app.names
    assert eval(app.call(), {"cw": cw, "data": DATA, "DATA": DATA}).names == app.names
    app.undo()
    app.undo()
    assert "binder" in page.blocks("chart")[0].props["params"]["labels"]


def test_a_refusal_and_its_remedies_are_labelled_on_screen_only():
    data = DATA.assign(log_age=DATA.log_age - 3)
    page = Page(app := cw.explore(data, **MODEL, transforms={"log_age": "log"}, labels=LABELS))
    assert "'log_age'" in app.error
    assert "'Age' has no logarithm" in page.text
    page.click("Use Age as it is")
    assert app.error is None


def test_labels_stay_text_in_every_export(tmp_path):
    label = '=1+1 </script><b>"{x}" $a$ \\ |'
    texts = dict.fromkeys(["binder", "strength", "log_age"], label)
    result = cw.fit(DATA, **MODEL, labels=texts, units=texts)
    assert "<b>&#34;" not in (html := result.to_html())
    assert "</script><b>" not in html + result.summary().html
    cells = pd.read_csv(io.StringIO(result.to_csv()), header=None, names=range(30), dtype=str)
    assert not cells.stack().str.startswith("=").any()
    workbook = pd.read_excel(result.export(tmp_path / "a.xlsx"), engine="openpyxl")
    assert workbook.stack().astype(str).str.startswith(label).any()
    compile(result.to_python(), "script", "exec")
