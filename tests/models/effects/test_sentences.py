"""Each sentence is read as a person would read it, and checked with two calls of `predict`."""

import re

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from tests.models.effects.cases import MODELS, PARTS, SBP, TOTALS, closed_forest, fitted, forest
from tests.reference import needs_reference, reference_case, reference_data

NUMBER = r"([\d,]*\.?\d+)"


def signed(direction, digits):
    return float(digits.replace(",", "")) * (1 if direction in ("up", "rise") else -1)


def stated_factors(sentence, balance, parts, factor):
    """What the sentence says happens to each part."""
    if balance is None:
        assert "every part" in sentence
        return dict.fromkeys(parts, factor)
    clause = re.search(
        r"\(([^()]*(?:up|down) [^()]*)\) (?:is associated|may or|shows no)", sentence
    )[1]
    moves = re.findall(rf"(up|down) {NUMBER}%|unchanged", clause)
    up, down, other = [1 + signed(*move) / 100 if move[0] else 1 for move in [*moves, ("",)][:3]]
    sides = dict.fromkeys(balance.numerator, up) | dict.fromkeys(balance.denominator, down)
    return dict.fromkeys(parts, other) | sides


def stated_effect(sentence):
    """The finding, as a difference or a ratio."""
    if times := re.search(rf"(?:with|is) {NUMBER} times", sentence):
        return signed("rise", times[1])
    direction, size, unit = re.search(rf"a (rise|fall) of {NUMBER}(%| perc|)", sentence).groups()
    change = signed(direction, size)
    return {"%": 1 + change / 100, " perc": change / 100, "": change}[unit]


def predicted(result, row, sentence):
    estimate = result.predict(row)["estimate"].iloc[0]
    if level := re.search(r"is (\d+) or above", sentence):
        return estimate[estimate.index >= int(level[1])].sum()
    return estimate


def effect_by_predict(result, row, factors, sentence):
    changed = row | {part: row[part] * factor for part, factor in factors.items()}
    before, after = (predicted(result, each, sentence) for each in (row, changed))
    if "in the odds" in sentence or "times the odds" in sentence:
        return after / (1 - after) / (before / (1 - before))
    return after / before if re.search("rate ratio|ratio of means", sentence) else after - before


def held_total(result, row):
    amounts = np.array([row[part] for part in result.total.parts or result.parts])
    return amounts.sum() if result.total.kind in ("sum", "none") else np.exp(np.log(amounts).mean())


def assert_sentences_follow_from_predict(result, factor, start=None):
    table = result.meaning(factor, start)
    row = result.typical_row() if start is None else result.fitter.table.loc[start].to_dict()
    balances = dict(zip(result.sbp.ids, result.sbp.balances, strict=True))
    assert list(table.index) == [*balances, *["t"] * (result.total.kind != "none")]
    neutral = 0 if table.attrs["measure"].startswith("difference") else 1
    for term, sentence in table["sentence"].items():
        balance = balances.get(term)
        factors = stated_factors(sentence, balance, result.parts, factor)
        found = effect_by_predict(result, row, factors, sentence)
        # The factors are printed to three digits, which bounds how well the effect can be met.
        assert stated_effect(sentence) - neutral == pytest.approx(found - neutral, 0.01, 2e-3)
        if balance:
            top, bottom = factors[balance.numerator[0]], factors[balance.denominator[0]]
            assert top / bottom == pytest.approx(factor, rel=0.01)
            changed = {part: row[part] * factors[part] for part in factors}
            assert held_total(result, changed) == pytest.approx(held_total(result, row), rel=3e-3)
            # The same move without rounding: the ratio's factor, then the total restored.
            exact = {part: factor if part in balance.numerator else 1.0 for part in result.parts}
            exact |= {part: top_share(balance, factor) for part in outside(balance, result)}
            moved = {part: row[part] * exact[part] for part in exact}
            restore = held_total(result, row) / held_total(result, moved)
            factors = {part: each * restore for part, each in exact.items()}
        exactly = effect_by_predict(result, row, factors, sentence)
        assert table.loc[term, "estimate"] == pytest.approx(exactly, rel=1e-8)


def outside(balance, result):
    return [part for part in result.parts if part not in balance.parts]


def top_share(balance, factor):
    """The growth of the group's geometric mean, which other parts match to keep their balances."""
    return factor ** (len(balance.numerator) / len(balance.parts))


@pytest.mark.parametrize("total", TOTALS)
@pytest.mark.parametrize("model", MODELS)
def test_every_sentence_follows_from_two_predictions(model, total):
    assert_sentences_follow_from_predict(fitted(model, total), 2)
    assert_sentences_follow_from_predict(fitted(model, total), 0.9, start=7)


def test_sentences_hold_for_closed_merged_and_imputed_parts():
    closed = cw.fit(closed_forest(), PARTS, "height", sbp=SBP)
    assert sum(closed.typical_row().values()) == pytest.approx(100)
    assert_sentences_follow_from_predict(closed, 1.1)
    assert "size" not in " ".join(closed.meaning()["sentence"])

    data = forest()
    data.loc[data["elm"] < 3, "elm"] = 0
    options = {"merge": {"conifers": ["yew", "fir"]}, "detection_limits": {"elm": 3}}
    parts = ["oak", "ash", "elm", "conifers"]
    result = cw.fit(data, parts, "height", zeros="multiplicative", **options)
    assert_sentences_follow_from_predict(result, 10)
    preamble = result.meaning().attrs["preamble"]
    assert "conifers is the sum of yew and fir" in preamble
    assert "Zeros were replaced" in preamble


def test_the_typical_row_of_shares_with_a_size_predicts_the_centre():
    data = closed_forest().assign(trees=forest()[PARTS].sum(axis=1))
    result = cw.fit(data, PARTS, "height", size="trees")
    centre = result.what_if().loc["start", "estimate"]
    assert result.predict(result.typical_row())["estimate"].item() == pytest.approx(centre)
    assert centre == pytest.approx(data["height"].mean())


def test_sentences_stay_short_with_sixty_parts():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(np.exp(rng.normal(size=(200, 61)))).add_prefix("genus_")
    result = cw.fit(data, data.columns[1:], "genus_0", total="sum")
    assert result.meaning()["sentence"].str.len().max() < 520
    assert "and 27 more" in result.meaning().loc["y1", "sentence"]


@pytest.mark.parametrize(
    ("model", "total", "term", "words"),
    [
        ("gaussian", "geometric", "y2", "with oak, ash, elm, overall size|other 3 parts, overall"),
        ("gaussian", "sum", "y1", "at the centre of the data: .* the sum of the parts"),
        ("gaussian", "subset", "y1", "the geometric mean of ash and yew"),
        ("gaussian", "subset", "t", r"every part \(not only ash and yew\)"),
        ("gaussian", "none", "y1", "no allowance for size"),
        ("logit", "geometric", "t", "the odds that sold is no"),
        ("probit", "geometric", "t", r"that felled is 1 .* from \d.*% to \d.*% at the centre"),
        ("trials", "geometric", "t", r"odds of sprouted \(out of seeds\)"),
        ("poisson", "geometric", "t", "expected nests relative to area .rate ratio"),
        ("ordered_logit", "geometric", "t", "grade is 2 or above .* any other cut"),
    ],
)
def test_sentences_name_the_outcome_and_what_is_held_fixed(model, total, term, words):
    assert re.search(words, fitted(model, total).meaning().loc[term, "sentence"])


def test_intervals_are_the_coefficients_own_and_scheffe_is_on_request():
    result = fitted("gaussian").refit(confidence=0.9)
    for scheffe, columns in {False: "ci", True: "scheffe"}.items():
        bounds = result.coefficients.loc["y3", [f"{columns}_low", f"{columns}_high"]]
        expected = sorted(abs(bounds * result.sbp.balances[2].scale * np.log(2)))
        sentence = result.meaning(2, scheffe=scheffe).loc["y3", "sentence"]
        found = re.search(rf"90% {'Scheffé ' * scheffe}interval\D+{NUMBER}\D+{NUMBER}", sentence)
        assert sorted(map(float, found.groups())) == pytest.approx(expected, rel=5e-3)


def test_a_large_p_is_not_read_as_no_effect():
    data = forest().assign(noise=np.random.default_rng(3).normal(size=400))
    result = cw.fit(data, PARTS, "noise")
    assert (result.tests["p_value"] > 0.05).all()
    assert set(result.answers()["answer"]) == {"No clear evidence"}
    assert result.answers()["evidence"].str.contains("no proof of no effect").all()
    assert "shows no clear association" in result.meaning().loc["t", "sentence"]
    assert set(fitted("gamma").answers()["answer"]) == {"Yes"}
    assert "size alone" in fitted("gaussian", "subset").answers().loc["composition", "evidence"]


@pytest.mark.parametrize("factor", [1, 0, -2, np.nan, np.inf, "2"])
def test_a_senseless_factor_is_refused(factor):
    with pytest.raises(cw.CodaError, match="such as 2 for a doubling"):
        fitted("gaussian").meaning(factor)


@needs_reference
def test_doubling_all_waste_goes_with_35_7_more_floating_population():
    case = reference_case("waste_gaussian")
    result = cw.fit(reference_data(case["data"]), case["parts"], case["response"])
    assert "a rise of 35.7 in mean floating_population" in result.meaning().loc["t", "sentence"]
