import pickle

import numpy as np
import pandas as pd
import pytest
from docx import Document
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import coda_widgets as cw
from benchmarks.rates.centres import Design, rates
from tests.reference import needs_reference, r_answers, reference_case, reference_data

from .tables import PARTS, WEIGHTS, abalone, simulated

R = r_answers("describe")
NUMBERS = ["statistic", "df", "df_resid", "p_value", "p_robust"]


def numbers(described):
    return described.tests[NUMBERS].iloc[0].to_numpy(float)


def test_means_and_shares_by_group_are_rs():
    described = cw.describe(abalone(), WEIGHTS, by="sex")
    assert described.geometric_means.index.tolist() == WEIGHTS
    assert_allclose(described.geometric_means[R["groups"]], R["geometric_means"])
    assert_allclose(described.shares[R["groups"]], R["shares"])
    assert described.counts[R["groups"]].tolist() == R["counts"]
    assert described.total_variance == pytest.approx(R["total_variance"])
    weighted = cw.describe(abalone(), WEIGHTS, by="sex", weights="weight")
    assert_allclose(weighted.geometric_means[R["groups"]], R["weighted_means"])


@pytest.mark.parametrize(
    ("case", "parts", "arguments"),
    [
        ("three_groups", WEIGHTS, {"by": "sex"}),
        ("two_groups", WEIGHTS, {"by": "young"}),
        ("welch", WEIGHTS[1:], {"by": "young"}),
        ("paired", WEIGHTS, {"by": "side", "cluster": "pair"}),
    ],
)
def test_the_test_is_rs(case, parts, arguments):
    test = cw.describe(abalone(), parts, **arguments).tests.loc["composition"]
    assert test[list(R[case])].to_dict() == pytest.approx(R[case])


@needs_reference
def test_the_waste_data_are_described_as_in_r():
    case = reference_case("other/waste_describe")
    described = cw.describe(reference_data(case["data"]), case["parts"])
    assert described.n == case["n"]
    assert_allclose(described.variation(), case["variation"], atol=1e-12)
    assert_allclose(described.shares["All"], case["centre"])
    assert described.total_variance == pytest.approx(case["total_variance"])


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.permutations(PARTS), st.sampled_from([9, 60]), st.integers(0, 99))
def test_no_order_unit_or_size_changes_the_test(order, rows, seed):
    data = simulated(rows, seed)
    other = data.assign(a=1000 * data.a).sample(frac=1, random_state=seed)
    other[PARTS] = other[PARTS].mul(np.linspace(1, 3, rows), axis=0)
    other["group"] = other.group.replace({"north": "z"})
    found = (
        numbers(cw.describe(x, parts, "group")) for x, parts in [(data, PARTS), (other, order)]
    )
    assert_allclose(*found, rtol=1e-7)


def test_frequencies_are_repeated_rows_and_clusters_of_copies_tell_nothing_new():
    data = simulated(30).assign(times=np.resize([1, 2, 3, 4], 30), row=range(30))
    counted = cw.describe(data, PARTS, "group", frequencies="times")
    repeated = cw.describe(data.loc[data.index.repeat(data.times)], PARTS, "group")
    assert_allclose(numbers(counted), numbers(repeated))
    assert counted.table.rows == repeated.table.rows
    copies = cw.describe(pd.concat([data] * 3), PARTS, "group", cluster="row")
    assert_allclose(numbers(copies), numbers(cw.describe(data, PARTS, "group")))


@pytest.mark.parametrize(
    "design",
    [
        Design((10, 100), (3, 1), 2, "skewed"),
        Design((15, 100), (1, 1), 5, own_directions=True),
        Design((12, 30), (2, 1), 40),
    ],
    ids=str,
)
def test_a_false_yes_is_rare(design):
    assert rates(design, 400)[1] <= 0.07


def test_a_true_difference_is_found():
    assert cw.describe(simulated(), PARTS, "group").answers().answer.tolist() == ["Yes"]


def test_a_number_is_cut_at_its_quartiles_and_rows_without_it_count_in_all():
    data = simulated()
    described = cw.describe(data, PARTS, by="age")
    logs = np.log(data[PARTS]).groupby(pd.qcut(data.age, 4), observed=True)
    assert_allclose(described.geometric_means, np.exp(logs.mean()).T)
    assert described.counts.index[0].startswith(f"{data.age.min():g} to ")
    assert described.table.for_page().header[1] == "All (n = 90)"
    assert "In “All” only: 9 rows without age." in described.table.notes


@pytest.mark.parametrize(
    ("values", "counts"),
    [
        ([0] * 70 + list(range(1, 21)), [70, 20]),
        (list(range(20)) + [99] * 70, [20, 70]),
        (1e6 + np.arange(90) / 1000, [23, 22, 23, 22]),
        (pd.date_range("2020-01-01", periods=90, freq="min", tz="UTC"), [23, 22, 23, 22]),
        ([True, False, None] * 30, [30, 30]),
        ([1.0, 2.0, np.nan] * 30, [30, 30]),
    ],
)
def test_any_column_makes_groups(values, counts):
    described = cw.describe(simulated().assign(x=values), PARTS, by="x")
    assert described.counts.tolist() == counts
    assert described.counts.index.is_unique


def test_codes_are_groups_if_declared_and_missing_if_declared():
    data = simulated().assign(code=np.arange(90) % 15)
    arguments = {"categorical": ["code"], "missing_codes": {"code": [14]}}
    assert cw.describe(data, PARTS, "code", **arguments).counts.index.tolist() == list(range(14))


def test_what_cannot_be_tested_is_still_described():
    data = simulated().assign(rare=["x", "x", *"yz" * 44], one="all")
    rare = cw.describe(data, PARTS, "rare")
    assert "leaves out x, with fewer than 3 rows" in rare.answers().evidence.iloc[0]
    assert_allclose(numbers(rare), numbers(cw.describe(data[2:], PARTS, "rare")))
    for by, reason in [("one", "two groups"), ("a", "is a part")]:
        described = cw.describe(data, PARTS, by)
        answer = described.answers().iloc[0]
        assert (answer.answer, reason in answer.evidence) == ("Cannot be tested", True)
        assert described.geometric_means.notna().all().all()


def test_a_difference_that_only_imputed_values_make_is_unclear():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"a": random.lognormal(0, 0.05, 400), "b": 1.0, "g": ["x", "y"] * 200})
    data["b"] = random.lognormal(0, 0.3, 400)
    data.loc[1:240:2, "a"] = 0
    arguments = {"zeros": "multiplicative", "detection_limits": {"a": 0.99}}
    answer = cw.describe(data, ["a", "b"], "g", **arguments).answers().iloc[0]
    assert answer.answer == "Unclear"
    assert "never measured" in answer.evidence


def test_bad_arguments_are_refused():
    data = simulated().assign(id=[f"p{k}" for k in range(90)], empty=np.nan)
    for arguments, message in [
        ({"by": "grop"}, "no column 'grop'.*'group'"),
        ({"by": "id"}, "90 different values"),
        ({"by": "empty"}, "empty in every row"),
        ({"by": data.group}, "by its name"),
        ({"categorical": ["site"]}, "'site'"),
    ]:
        with pytest.raises(cw.CodaError, match=message):
            cw.describe(data, PARTS, **arguments)
    with pytest.raises(cw.CodaError, match="zeros="):
        cw.describe(data.assign(a=data.a.mask(data.index < 3, 0)), PARTS)
    with pytest.raises(cw.CodaError, match="by="):
        cw.describe(data, PARTS).answers()


def test_minutes_of_a_day_are_also_made_to_add_up():
    data = simulated()
    data[PARTS] = 1440 * data[PARTS].div(data[PARTS].sum(axis=1), axis=0)
    table = cw.describe(data, PARTS, "group").table.to_frame().set_index("Part")
    rescaled = table.loc[[f"{part}, of 1,440" for part in PARTS]].filter(like="mean")
    assert_allclose(rescaled.sum(), 1440)


def test_several_compositions_have_a_test_each():
    data = simulated()
    both = cw.describe(data, {"one": ["a", "b"], "two": ["c", "d"]}, "group")
    assert both.answers().answer.to_dict() == {
        "one:composition": "Yes",
        "two:composition": "No clear evidence",
    }
    assert_allclose(both.shares.sum(), 2)
    assert_allclose(numbers(both.of("two")), numbers(cw.describe(data, ["c", "d"], "group")))


def test_a_fit_describes_the_rows_that_it_used():
    data = simulated()
    described = cw.fit(data, PARTS, "y", covariates=["age"]).describe("group")
    assert_allclose(described.shares, cw.describe(data.dropna(), PARTS, "group").shares)


def test_table_one_goes_to_word_with_labels_and_a_pickle_keeps_no_other_column(tmp_path):
    data = simulated()
    described = cw.describe(data, PARTS, "group", labels={"a": "Sleep"}, units={"a": "h"})
    (table,) = Document(described.table.export(tmp_path / "table1.docx")).tables
    mean = np.exp(np.log(data[PARTS]).mean())
    assert [cell.text for cell in table.rows[1].cells][:2] == [
        "Sleep, h",
        f"{mean.a:#.3g} ({mean.a / mean.sum():.1%})",
    ]
    assert b"site" not in pickle.dumps(described)
    assert repr(pickle.loads(pickle.dumps(described))) == repr(described)


@pytest.mark.parametrize("colour", [None, "group", "site", "age"])
def test_every_chart_is_valid_under_any_colour(colour):
    described = cw.describe(simulated(30), PARTS, colour)
    for chart in (described.plot_dendrogram(), described.plot_biplot(), described.plot_ternary()):
        assert "usermeta" in chart.to_dict(validate=colour == "age")
