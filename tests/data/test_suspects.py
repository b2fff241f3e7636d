"""Rows and values that are not data are left out or asked about, and honest ones never are."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import coda_widgets as cw
from coda_widgets.data.sample import make_sample
from coda_widgets.data.suspects.questions import SuspectError
from coda_widgets.data.suspects.summaries import certain_summaries
from coda_widgets.spec import Spec
from tests.data.honest_tables import AMOUNTS, RESPONSES, honest_table
from tests.reference import needs_reference, reference_data

PARTS = ["Cu", "Zn", "Pb"]
NUMBERS = [*PARTS, "pH"]


def soils(rows=30, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.lognormal(3.4, 0.4, (rows, 3)).round(1), columns=PARTS)
    table.insert(0, "site", [f"S{i}" for i in range(rows)])
    return table.assign(pH=rng.normal(6.5, 0.4, rows).round(2), area=np.resize([*"NSW"], rows))


def summary(rows, how, name=None, decimals=2):
    return rows[NUMBERS].agg([how]).round(decimals).assign(site=name)


def row(name, *values):
    return pd.DataFrame([[name, *values]], columns=["site", *NUMBERS])


def stacked(*pieces):
    return pd.concat(pieces, ignore_index=True)[soils().columns]


def subtotals(data, how, name):
    groups = data.groupby("area")
    return [piece for area, rows in groups for piece in (rows, summary(rows, how, name(area)))]


def shares_row(data):
    sums = data[NUMBERS].sum()
    return row("% of total", *(100 * sums[PARTS] / sums[PARTS].sum()).round(1), 100)


def statistics(data, names):
    hows = ["sum", "mean", "std", "min", "max"]
    return [summary(data, how, name) for how, name in zip(hows, names, strict=True)]


# Each adds rows to the data. Those of the first kind are left out without a question.
CERTAIN = {
    "total": lambda d: [d, summary(d, "sum", "Total")],
    "nameless total": lambda d: [d, summary(d, "sum")],
    "total on top": lambda d: [summary(d, "sum", "Everywhere"), d],
    "total in the middle": lambda d: [d[:9], summary(d, "sum"), d[9:]],
    "rounded total": lambda d: [d, summary(d, "sum", "All", decimals=0)],
    "mean": lambda d: [d, summary(d, "mean", "Average spend", decimals=1)],
    "subtotals": lambda d: [
        *subtotals(d, "sum", "{} Total".format),
        summary(d, "sum", "Grand Total"),
    ],
    "means of groups": lambda d: subtotals(d, "mean", "{} Average".format),
    "shares under a total": lambda d: [d, summary(d, "sum", "Total"), shares_row(d)],
    "statistics": lambda d: [d, *statistics(d, ["Total", "Mean", "SD", "Min", "Max"])],
    "statistics on top": lambda d: [*statistics(d, ["Total", "Mean", "SD", "Min", "Max"]), d],
    "statistics in Finnish": lambda d: [
        d,
        *statistics(d, ["Yhteensä", "Keskiarvo", "Hajonta", "Pienin", "Suurin"]),
    ],
    "median alone": lambda d: [d, summary(d, "median", "Median")],
    "geometric mean": lambda d: [d, summary(d, stats.gmean, "Geometric mean")],
}
DOUBTFUL = {
    "sum of some on top": lambda d: [summary(d[:12], "sum"), d],
    "sum of a block elsewhere": lambda d: [d, summary(d[4:15], "sum", "Spring")],
    "sum of scattered rows": lambda d: [d, summary(d.sample(14, random_state=1), "sum")],
    "nameless mean": lambda d: [d, summary(d, "mean")],
    "median in Finnish": lambda d: [d, summary(d, "median", "Mediaani")],
    "extremes on top": lambda d: [summary(d, "min", "Pienin"), summary(d, "max", "Suurin"), d],
    "median and deviation": lambda d: [d, summary(d, "median", "a"), summary(d, "std", "b")],
    "percentile": lambda d: [d, row("P95", *d[NUMBERS].quantile(0.95).round(2))],
    "mean of a block": lambda d: [d[:8], summary(d[:8], "mean", "Spring"), d[8:]],
    "nameless subtotals": lambda d: [*subtotals(d, "sum", lambda _: None), summary(d, "sum")],
    "subtotals like any row": lambda d: subtotals(d, "sum", str),
    "means like any row": lambda d: subtotals(d, "mean", str),
    "groups at the end": lambda d: [d, *subtotals(d, "sum", str)[1::2]],
    "unequal groups at the end": lambda d: [
        d.assign(area=np.sqrt(d.index).astype(int) // 2),
        *subtotals(d.assign(area=np.sqrt(d.index).astype(int) // 2), "sum", str)[1::2],
    ],
    "stale total": lambda d: [d, summary(soils(2 * len(d), 5), "sum", "Total")],
    "footer": lambda d: [d, summary(d, "sum", "Total"), row("Target", 30, 35, 20, 7)],
    "limits": lambda d: [row("DL", 0.23, 2.1, 0.47, 0.1), d],
    "nameless limits": lambda d: [row(None, 0.2, 2, 0.5, 0.1), d],
    "two rows of limits": lambda d: [d, row("a", 0.1, 1, 0.2, 1), row("b", 0.3, 3, 0.6, 1)],
    "limits that are not round": lambda d: [row("BG", 0.013, 0.27, 0.042, 0.01), d],
    "upper limits": lambda d: [row("Top", 10000, 10000, 5000, 14), d],
    "legal limits": lambda d: [d, row("Legal limit", 40, 150, 50, 7)],
    "column numbers": lambda d: [row("1", 2, 3, 4, 5), d],
    "thousands": lambda d: [row(None, *["1000 €"] * 4), d],
    "$000": lambda d: [row(None, *["$000"] * 4), d],
}


def fit(data, **arguments):
    return cw.fit(data, PARTS, "pH", **arguments)


def question(data, **arguments):
    with pytest.raises(SuspectError) as caught:
        fit(data, **arguments)
    return caught.value


def assert_same(result, expected):
    assert result.n == expected.n
    np.testing.assert_allclose(result.coefficients["estimate"], expected.coefficients["estimate"])


@pytest.mark.parametrize("rows", [15, 300, 4000])
@pytest.mark.parametrize("kind", CERTAIN)
def test_certain_summaries_are_left_out_and_counted(kind, rows):
    data = soils(rows)
    table = stacked(*CERTAIN[kind](data))
    result = fit(table)
    assert_same(result, fit(data))
    assert f"left out: {len(table) - rows} that sum" in str(result.accounting)


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize("kind", DOUBTFUL)
def test_doubtful_rows_are_asked_about_and_both_answers_work(kind, rows):
    data = soils(rows)
    table = stacked(*DOUBTFUL[kind](data))
    leave_out, real = question(table).remedies
    assert_same(fit(table, **leave_out.changes), fit(data))
    if kind != "$000":  # which then has no positive part
        assert fit(table, **real.changes).n > rows


def test_a_question_names_the_row_and_the_arguments_that_answer_it():
    data = soils()
    error = pickle.loads(pickle.dumps(question(stacked(data, summary(data[:9], "sum", "Spring")))))
    assert error.on_screen == (
        "Spring looks like a total: its numbers are the sums of 9 other rows. Is it data?"
    )
    assert str(error).endswith("Pass exclude=[30] if not, or real_rows=[30] if so.")


def test_a_row_declared_real_is_kept_even_if_certain():
    data = soils()
    assert fit(stacked(data, summary(data, "sum", "Total")), real_rows=[30]).n == 31


def test_a_place_called_somme_is_kept():
    data = soils()
    data.loc[29, "site"] = "Somme"
    result = fit(data)
    assert (result.n, result.cautions) == (30, ())
    assert certain_summaries(data) == []


def test_a_weighted_total_shows_in_a_column_outside_the_model():
    data = soils().assign(people=np.random.default_rng(1).integers(500, 90_000, 30))
    means = np.average(data[NUMBERS], axis=0, weights=data["people"]).round(1)
    table = pd.concat([data, row("Total", *means).assign(people=data["people"].sum())])
    assert_same(fit(table), fit(data))


def test_the_start_of_a_slowly_rising_series_is_data():
    rising = 200 + np.random.default_rng(0).uniform(0.1, 0.3, (40, 3)).cumsum(axis=0)
    assert fit(soils(40).assign(**dict(zip(PARTS, rising.T.round(1), strict=True)))).n == 40


def test_the_centre_of_a_mixture_design_is_data():
    corners = [*itertools.permutations([0.613, 0.271, 0.116]), (1 / 3, 1 / 3, 1 / 3)]
    data = pd.DataFrame(corners, columns=PARTS).assign(pH=[6.1, 6.4, 7.2, 5.9, 6.6, 6.8, 7.1])
    assert fit(data).n == 7


def test_subtotals_in_a_long_table_without_names_are_all_found():
    data = soils(6000)[NUMBERS]
    blocks = [data[start : start + 20] for start in range(0, 6000, 20)]
    table = pd.concat([piece for rows in blocks for piece in (rows, rows.agg(["sum"]))])
    leave_out = question(table.reset_index(drop=True)).remedies[0]
    assert leave_out.changes["exclude"] == tuple(range(20, 6300, 21))


def test_a_table_without_a_model_loses_only_named_summaries():
    data = soils()
    [(rows, _)] = certain_summaries(stacked(*CERTAIN["statistics"](data)))
    assert rows.tolist() == [30, 31, 32, 33, 34]
    assert certain_summaries(stacked(data, summary(data, "sum", "Everywhere"))) == []


def test_a_compositional_response_is_screened_too():
    data = soils().assign(Ni=soils(seed=1)["Cu"])
    call = {"response": ["Cu", "Zn"], "predictors": {"others": ["Pb", "Ni"]}}
    table = pd.concat([data[:12].select_dtypes("number").agg(["sum"]), data], ignore_index=True)
    table.loc[[5, 9], "Ni"] = 9999
    table.loc[0, "Ni"] += 2 * 9999 - data.loc[[4, 8], "Ni"].sum()
    for _ in range(2):
        with pytest.raises(SuspectError) as caught:
            cw.fit_compositions(table, **call)
        call |= caught.value.remedies[0].changes
    assert cw.fit_compositions(table, **call).n == 28


@pytest.mark.parametrize("rows", [30, 6000])
@pytest.mark.parametrize(
    ("column", "codes"),
    [
        ("pH", [-9999, -9999]),
        ("pH", [-9999]),
        ("pH", [-99, -99, 999]),
        ("pH", [98, 99, 99]),
        ("pH", [-1, -1, -1]),
        ("pH", [12345, 12345, 12345]),
        ("pH", [-999.25]),
        ("pH", [-32768]),
        ("pH", [65535, 65535]),
        ("pH", [-3.4028235e38]),
        ("Cu", [9999, 9999]),
        ("age", [999, 999]),
        ("weight", [99.9, 99.9]),
    ],
)
def test_codes_are_asked_about_and_then_missing(column, codes, rows):
    rng = np.random.default_rng(2)
    data = soils(rows).assign(age=rng.integers(18, 80, rows), weight=rng.uniform(1, 2, rows))
    design, at = {"covariates": ["age"], "weights": "weight"}, [3, 11, 17][: len(codes)]
    coded = data.copy()
    coded.loc[at, column] = codes
    missing, real = question(coded, **design).remedies
    assert missing.changes == {"missing_codes": {column: tuple(sorted(set(codes)))}}
    result = fit(coded, **design, **missing.changes)
    assert_same(result, fit(data.drop(at), **design))
    assert real.changes == {"missing_codes": {column: ()}}
    assert fit(coded, **design, **real.changes).n == rows


@pytest.mark.parametrize("rows", [30, 200, 6000])
@pytest.mark.parametrize("levels", [[0, 1], [1, 2], [1, 2, 3, 4, 5]])
def test_nines_on_a_short_scale_are_asked_about(levels, rows):
    data = soils(rows).assign(pH=np.random.default_rng(0).choice(levels, rows))
    data.loc[[2, 7, 12, 20], "pH"] = 9
    result = fit(data, **question(data).remedies[0].changes)
    assert (result.n, result.family) == (rows - 4, "logit" if len(levels) == 2 else "gaussian")


def test_eights_in_a_binary_response_are_asked_about():
    data = soils(60).assign(pH=np.arange(60) % 2)
    data.loc[[2, 7, 12], "pH"] = 8
    assert fit(data, **question(data).remedies[0].changes).family == "logit"


def test_units_read_as_zeros_are_asked_about_among_small_whole_numbers():
    data = soils().round()
    data.loc[5, PARTS] = [3, 2, 3]
    assert "units" in str(question(stacked(row(None, *["$000"] * 4), data)))


def test_a_code_among_clusters_is_asked_about():
    data = soils(60).assign(plot=np.arange(60) % 12)
    data.loc[[4, 9, 30], "plot"] = -999
    assert fit(data, cluster="plot", **question(data, cluster="plot").remedies[0].changes).n == 57


def test_one_code_can_be_missing_and_another_real():
    data = soils()
    data.loc[[1, 2, 3, 4], "pH"] = [-9999, -9999, 999, 999]
    real = question(data, missing_codes={"pH": [-9999]}).remedies[1]
    assert fit(data, missing_codes={"pH": [-9999]}, **real.changes).n == 28


def test_codes_are_missing_among_text_and_in_new_rows():
    data = soils().astype({"Cu": str})
    data.loc[[0, 1], "Cu"] = ["-9999", "<5"]
    result = fit(data, missing_codes={"Cu": -9999}, zeros="censored")
    assert result.n == 29
    assert result.predict(data[:2])["estimate"].isna().tolist() == [True, False]


def test_a_limit_above_the_measured_values_is_asked_about():
    data = soils()
    data.loc[[3, 8], "Cu"] = 0
    call = {"zeros": "multiplicative", "detection_limits": {"Cu": 500}}
    smallest, real = question(data, **call).remedies
    assert_same(fit(data, **call | smallest.changes), fit(data, zeros="multiplicative"))
    assert fit(data, **call, **real.changes).n == 30
    assert "is 600" in str(
        question(data, **call | {"detection_limits": {"Cu": 600}}, **real.changes)
    )
    with pytest.raises(cw.CodaError, match="limit of 'Cu' is 500, but its largest"):
        cw.replace_zeros(data, PARTS, detection_limits={"Cu": 500})


def test_a_cell_with_an_impossible_limit_is_asked_about():
    data = soils().astype({"Cu": str})
    data.loc[[3, 8], "Cu"] = ["<5", "<500"]
    leave_out, real = question(data, zeros="censored").remedies
    assert leave_out.changes == {"exclude": (8,)}
    assert fit(data, zeros="censored", **real.changes).n == 30


def test_a_negative_code_in_a_part_is_offered_as_missing():
    data = soils()
    data.loc[[3, 8], "Pb"] = -999
    with pytest.raises(cw.CodaError, match="pass missing_codes=") as caught:
        fit(data)
    assert_same(fit(data, **caught.value.remedies[0].changes), fit(data.drop([3, 8])))


def test_negative_limits_are_offered_as_below_the_limit():
    data = soils()
    data.loc[[3, 8], "Pb"] = -0.5
    with pytest.raises(cw.CodaError, match="negative in S3 and S8") as caught:
        fit(data)
    expected = fit(data.replace(-0.5, 0), zeros="censored", detection_limits={"Pb": 0.5})
    assert_same(fit(data, **caught.value.remedies[0].changes), expected)


def test_a_response_below_its_limit_is_known_and_said():
    data = soils(100)
    low = data["pH"] < 6.3
    result = fit(data.assign(pH=data["pH"].mask(low, 0)))
    below = result.sample.response_below_limit
    assert (below.rows.tolist(), below.limit) == ([*data.index[low]], data["pH"][~low].min())
    assert f"'pH' has {low.sum()} zeros" in " ".join(result.notes)
    assert result.refit(detection_limits={"pH": 6}).sample.response_below_limit.limit == 6
    assert result.refit(real_values={"pH": [0]}).sample.response_below_limit is None
    assert fit(data.assign(pH=(data["pH"] - 6.3).clip(0))).sample.response_below_limit is None


def is_doubted(table, parts, response, **arguments):
    try:
        sample = make_sample(table, Spec(parts, response, zeros="multiplicative", **arguments))
    except cw.CodaError as error:
        return isinstance(error, SuspectError)
    has_no_parts = (table[list(parts)] == 0).all(axis=1)  # such read counts have no composition
    return sample.accounting.left_out > has_no_parts.sum()


@pytest.mark.parametrize("amounts", AMOUNTS)
def test_honest_tables_raise_no_question(amounts):
    rng = np.random.default_rng(0)
    for response, (rows, parts) in itertools.product(RESPONSES, [(12, 3), (40, 2), (150, 6)]):
        table = honest_table(rng, amounts, response, rows, parts)
        assert not is_doubted(table, table.columns[:-1], "y"), (response, rows)


def assert_no_question(table):
    assert certain_summaries(table) == []
    rng = np.random.default_rng(0)
    columns = table.select_dtypes("number").columns
    for _ in range(6):
        response, *others = rng.permutation(columns)
        parts = [name for name in others if table[name].min() >= 0][: rng.integers(2, 8)]
        assert not is_doubted(table, parts, response), (parts, response)


@pytest.mark.parametrize(
    "name", ["concrete", "red_wine", "abalone", "tourism", "defects", "regions"]
)
def test_teaching_sets_raise_no_question(name):
    assert_no_question(cw.datasets.load(name))


@needs_reference
@pytest.mark.parametrize(
    "name", ["waste", "election", "wholesale", "gut_counts", "la_paloma", "pigs", "public_capital"]
)
def test_real_tables_raise_no_question(name):
    assert_no_question(reference_data(f"{name}.csv"))
