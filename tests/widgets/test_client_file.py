"""Opening a file, and the Prepare and Design menus, through a page's messages."""

import io

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.widgets.page import Page

PARTS = ["a", "b", "c"]


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.lognormal(size=(60, 3)).round(2) + 0.1, columns=PARTS)
    return table.assign(
        y=random.normal(size=60).round(2),
        weight=random.integers(1, 4, 60),
        site=np.arange(60) % 6,
        grade=random.choice(["low", "mid", "high"], 60),
        sold=random.choice(["no", "yes"], 60),
    )


def opened(*args, **arguments):
    app = cw.explore(*args, **arguments)
    return app, Page(app)


def as_csv(table):
    return table.to_csv(sep=";", decimal=",", index=False).encode()


def labels(page, kind):
    return [block.props["label"] for block in page.blocks(kind)]


def assert_fit(app, *args, **arguments):
    expected = cw.fit(*args, sbp=app.sbp, explored=app.explored, **arguments).coefficients
    pd.testing.assert_frame_equal(app.result.coefficients, expected)


def test_an_upload_is_previewed_and_its_columns_chosen(data):
    app, page = opened()
    page.upload("Upload a file…", "client.csv", b"Survey\n" + as_csv(data))
    assert "60 rows, 8 columns" in page.text
    assert "Skipped 1 row" in page.text
    page.choose("What should the parts explain?", "y")
    app.builder.parts = PARTS
    assert_fit(app, data, PARTS, "y")


def test_a_bad_or_unrelated_upload_loses_nothing(data):
    app, page = opened(data, PARTS, "y")
    page.open("Prepare")
    assert "'old.xlsx'" in page.upload("Open another file…", "old.xlsx", b"text")["error"]
    page.upload("Open another file…", "other.csv", b"p,q\n1,2\n")
    page.click("Cancel")
    assert app.result.n == 60
    page.upload("Open another file…", "other.csv", b"p,q\n1,2\n")
    page.click("Discard it and start again")
    assert (list(app.data), app.parts) == (["p", "q"], ())


def test_another_sheet_keeps_the_analysis_but_not_its_excluded_rows(data):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        data[:40].to_excel(book, sheet_name="2023", index=False)
        data[40:].to_excel(book, sheet_name="2024", index=False)
    app, page = opened(data, PARTS, "y", exclude=[3])
    page.open("Prepare")
    page.upload("Open another file…", "years.xlsx", content.getvalue())
    assert app.result.n == 39  # this sheet has the same row in that place
    page.click("Open 2024")
    assert_fit(app, data[40:], PARTS, "y")


def test_an_ambiguous_number_is_asked_about():
    app, page = opened()
    page.upload("Upload a file…", "sums.csv", b"a;b\n1.234;5\n12.500;6\n")
    assert app.data is None
    page.click("It is 1234")
    assert app.data["a"].tolist() == [1234, 12500]


@pytest.mark.parametrize("name", cw.datasets.names())
def test_a_teaching_set_opens_fitted(name):
    app, page = opened()
    page.click(cw.datasets.info(name).title)
    assert app.result.n == len(cw.datasets.load(name))


def test_compositions_are_offered_the_sets_that_suit_them():
    page = Page(app := cw.explore_compositions())
    assert "Concrete strength" not in labels(page, "button")
    page.upload("Upload a file…", "own.csv", b"p,q\n1,2\n")
    assert list(app.data) == ["p", "q"]
    app.data = None
    page.click("Regional economies (simulated)")
    assert list(app.predictors) == ["jobs", "investment"]
    assert app.error is None


def test_zeros_are_drawn_replaced_and_given_a_limit(data):
    data.loc[:4, "c"] = 0
    app, page = opened(data, PARTS, "y")
    assert "5 (8%)" in page.rows("Where the zeros are")["count_text"]
    page.click("Replace with 65% of the detection limit")
    page.choose("Results", "Zeros")
    page.choose("Limit of c", 0.02)
    assert_fit(app, data.replace({"c": {0: 0.013}}), PARTS, "y")
    assert len(page.rows("Estimates")["label"]) == 3
    page.choose("Method", "Drop rows")
    assert "left out: 5 with a zero part" in page.text


def test_cells_that_state_their_limits_get_no_box(data):
    data = data.astype({"c": str})
    data.loc[0, ["b", "c"]] = 0, "<0.05"
    _, page = opened(data, PARTS, "y", zeros="multiplicative", view="Zeros")
    assert labels(page, "number") == ["Limit of b"]


def test_zeros_in_many_parts_leave_room_for_the_charts():
    names = [f"Relative abundance of genus{i}" for i in range(30)]
    counts = np.random.default_rng(0).poisson(2, (80, 30))
    _, page = opened(pd.DataFrame(counts, columns=names).assign(y=range(80)), names, "y")
    assert f"30 of them have {(counts == 0).sum()} zeros" in page.text
    assert max(map(len, labels(page, "button"))) < 50
    assert "…genus7" in page.rows("Where the zeros are")["name"]
    page.click("Replace with 65% of the detection limit")
    page.choose("Results", "Zeros")
    assert labels(page, "details") == ["Detection limits of 30 parts"]


def test_parts_are_merged_and_split_again(data):
    app, page = opened(data, PARTS, "y")
    page.open("Prepare")
    page.choose("Parts to merge", "b")
    page.choose("Parts to merge", "c")
    page.choose("Name", "rest")
    page.click("Merge")
    assert_fit(app, data.assign(rest=data.b + data.c), ["a", "rest"], "y")
    page.click("Split rest")
    assert_fit(app, data, PARTS, "y")


def test_shares_are_offered_their_total(data):
    total = data[PARTS].sum(axis=1)
    shares = data.assign(**data[PARTS].div(total / 100, axis=0), Total=total)
    app, page = opened(shares, PARTS, "y")
    page.click("Multiply by Total")
    assert_fit(app, data, PARTS, "y")


@pytest.mark.parametrize(
    ("label", "choice", "arguments"),
    [
        ("Standard errors", "Robust (HC1)", {"cov_type": "HC1"}),
        ("Clusters", "site", {"cluster": "site"}),
        ("Survey weights", "weight", {"weights": "weight"}),
        ("Frequencies", "weight", {"frequencies": "weight"}),
        ("Event", "no", {"event": "no"}),
        ("Reference for grade", "mid", {"references": {"grade": "mid"}}),
    ],
)
def test_the_design_menu_sets_what_fit_takes(data, label, choice, arguments):
    app, page = opened(data, PARTS, "sold", covariates=["grade"])
    page.open("Design")
    page.choose(label, choice)
    assert_fit(app, data, PARTS, "sold", covariates=["grade"], **arguments)


def test_codes_become_categories_and_numbers_again(data):
    app, page = opened(data, PARTS, "y", covariates=["site"])
    page.open("Design")
    page.choose("site holds codes for categories", True)
    page.choose("Reference for site", "3")
    assert "site[0]" in app.result.coefficients.index
    page.choose("site holds codes for categories", False)
    assert_fit(app, data, PARTS, "y", covariates=["site"])


def test_text_levels_are_put_in_order_by_hand(data):
    app, page = opened(data, PARTS, "grade")
    page.choose("3 (highest)", "high")
    page.click("Use this order")
    assert_fit(app, data, PARTS, "grade", levels=["low", "mid", "high"])


def test_an_analysis_of_an_upload_comes_back_with_its_file(data):
    app, page = opened(confidence=0.93)
    page.upload("Upload a file…", "client.csv", as_csv(data))
    app.update(parts=PARTS, response="y", total="sum")

    _, page = opened(confidence=0.93)
    assert "you were analysing 'a', 'b', 'c' and 'y'" in page.text
    page.upload("Upload a file…", "wrong.csv", b"p,q\n1,2\n")
    assert "Bring it back" not in labels(page, "button")

    again, page = opened(confidence=0.93)
    page.upload("Upload a file…", "client.csv", as_csv(data))
    page.click("Bring it back")
    assert_fit(again, data, PARTS, "y", total="sum", confidence=0.93)


def test_the_copied_call_reads_the_table_that_was_opened_on_screen(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("years.xlsx") as book:
        data[:40].to_excel(book, sheet_name="2023", index=False)
        data[40:].to_excel(book, sheet_name="2024", index=False)
    app, page = opened(parts=PARTS, response="y")
    page.upload("Upload a file…", "years.xlsx", (tmp_path / "years.xlsx").read_bytes())
    page.click("Open 2024")
    assert_fit(eval(app.call(), {"cw": cw}), data[40:], PARTS, "y")

    app, page = opened()
    page.click("Abalone age")
    assert eval(app.call(), {"cw": cw}).result.n == 4177


def test_a_corrected_file_takes_over_with_the_same_rows_excluded(data):
    spoiled = data.astype({"y": object})
    spoiled.loc[7, "y"] = "tbc"
    app, page = opened(parts=PARTS, response="y")
    page.upload("Upload a file…", "client.csv", spoiled.to_csv(index=False).encode())
    assert "'tbc'" in app.error
    page.upload("Open the corrected file…", "client.csv", as_csv(data))
    assert_fit(app, data, PARTS, "y")

    app.exclude = [3]
    data.loc[7, "y"] = 1.5
    page.open("Prepare")
    page.upload("Open another file…", "client.csv", as_csv(data))
    assert_fit(app, data, PARTS, "y", exclude=[3])
    page.upload("Open another file…", "sorted.csv", as_csv(data[::-1]))
    assert app.result.n == 60
    assert "The 1 row that you had excluded cannot be found" in page.text


def test_the_compositions_explorer_can_leave_a_wrong_file():
    page = Page(app := cw.explore_compositions())
    page.upload("Upload a file…", "wrong.csv", b"p,q\n1,2\n")
    page.open("Prepare")
    page.upload("Open another file…", "right.csv", b"r,s\n1,2\n")
    assert list(app.data) == ["r", "s"]


def test_a_budget_is_offered_as_the_size_and_names_the_unit_of_what_if(data):
    total = data[PARTS].sum(axis=1)
    shares = data.assign(**data[PARTS].div(total / 100, axis=0), **{"Budget [€]": total})
    app, page = opened(shares, PARTS, "y", view="What if")
    page.click("Multiply by Budget [€]")
    assert_fit(app, data, PARTS, "y")
    assert "Amounts are in units of Budget [€]" in page.text


def test_questions_are_answered_with_a_click_and_can_be_asked_again(data):
    data.loc[[4, 9], "y"] = -9999
    app, page = opened(data, PARTS, "y")
    assert "'y' is −9999 in rows 4 and 9" in page.text
    assert "missing_codes" not in page.text
    page.click("Treat −9999 as missing")
    assert_fit(app, data.drop([4, 9]), PARTS, "y")
    page.open("Prepare")
    page.click("Ask again")
    page.click("The values are real")
    assert (app.result.n, app.missing_codes) == (60, {"y": ()})


def test_the_compositions_explorer_asks_too(data):
    data["d"] = data["a"].to_numpy()[::-1]
    data.loc[3, "b"] = 0
    data.loc[60, [*PARTS, "d"]] = data.loc[:19, [*PARTS, "d"]].sum()
    app = cw.explore_compositions(data, ["a", "b"], {"x": ["c", "d"]})
    Page(app).click("Leave it out")
    assert app.exclude == (60,)
    assert "Replace the zeros" in app.error


def test_rows_are_put_back_one_by_one(data):
    app, page = opened(data, PARTS, "y", exclude=[2, 5, 7])
    page.open("Prepare")
    page.choose("Rows to put back", "row 5")
    assert app.exclude == (2, 7)
    page.click("Put back all 2")
    assert app.result.n == 60


def merge(page, parts, name=""):
    page.open("Prepare")
    for part in parts:
        page.choose("Parts to merge", part)
    page.choose("Name", name)
    return page.click("Merge")


def test_merged_parts_keep_their_place_and_split_back(data):
    data = data.assign(d=data["a"].to_numpy()[::-1], e=data["b"].to_numpy()[::-1])
    sbp = cw.SBP(((("a", "b"), "c"), ("d", "e")))
    app, page = opened(data, response="y", sbp=sbp, total=["a", "d"])
    merge(page, ["a", "b"], "ab")
    assert (app.sbp, app.total) == (cw.SBP((("ab", "c"), ("d", "e"))), ("ab", "d"))
    page.click("Split ab")
    assert [each.parts for each in app.sbp.balances] == [each.parts for each in sbp.balances]


@pytest.mark.parametrize("name", ["y", "site", "c"])
def test_a_merged_part_cannot_take_another_columns_name(data, name):
    app, page = opened(data, PARTS, "y")
    assert f"already a column or part called '{name}'" in merge(page, ["a", "b"], name)["error"]
    assert app.parts == tuple(PARTS)
    with pytest.raises(cw.CodaError, match="'y' has the name of another column"):
        cw.fit(data, PARTS, "y", merge={"y": ["a", "b"]})
