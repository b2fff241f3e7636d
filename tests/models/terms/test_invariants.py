"""No partition changes a fit, and all that is said of a change is a difference of predictions."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coda_widgets as cw
from tests.models.effects.cases import forest
from tests.models.terms.cases import SHAPES, fitted

shapes, models = st.sampled_from(list(SHAPES)), st.sampled_from(["gaussian", "logit", "poisson"])
ROWS = forest(seed=1, rows=20)


def random_tree(parts, random):
    nodes = list(parts)
    while len(nodes) > 1:
        random.shuffle(nodes)
        nodes.append((nodes.pop(), nodes.pop()))
    return cw.SBP(nodes[0])


def repartitioned(result, random):
    for name, sbp in result.partitions.items():
        result = result.of(name).with_sbp(random_tree(sbp.parts, random))
    return result.whole()


def predicted(result, *rows, scale="link"):
    return result.predict(pd.DataFrame(rows), scale).estimate.to_numpy()


@settings(max_examples=25)
@given(shapes, models, st.randoms())
def test_no_partition_changes_a_test_or_a_prediction(shape, model, random):
    first = fitted(shape, model)
    edited = repartitioned(first, random)
    assert edited.nested is first.nested
    fresh = cw.fit(forest(), **edited.spec.arguments())
    pd.testing.assert_frame_equal(fresh.tests, first.tests, rtol=1e-7)
    pd.testing.assert_frame_equal(fresh.predict(ROWS), first.predict(ROWS), rtol=1e-7)
    pd.testing.assert_frame_equal(fresh.coefficients, edited.coefficients, rtol=1e-6)


@settings(max_examples=25)
@given(shapes, models, st.integers(0, 399), st.floats(0.05, 0.9), st.floats(0.5, 2))
def test_a_scenario_is_the_difference_of_two_predictions(shape, model, row, share, scale):
    result = fitted(shape, model).each_composition()[0]
    before = forest().iloc[row].to_dict()
    move = share * before["oak"]
    after = before | {"oak": before["oak"] - move, "ash": before["ash"] + move}
    after |= {part: after[part] * scale for part in result.parts}
    found = result.what_if(row, move=move, source="oak", target="ash", scale=scale).estimate
    start, end = predicted(result, before, after, scale="response")
    assert found.tolist()[:3] == pytest.approx([start, end, end - start])


def with_ratio_multiplied(row, result, balance, factor):
    """The other balances and the total stay as they are."""
    up, down = len(balance.numerator), len(balance.denominator)
    after = row | {part: row[part] * factor ** (down / (up + down)) for part in balance.numerator}
    after |= {part: row[part] / factor ** (up / (up + down)) for part in balance.denominator}
    if result.total.kind == "sum":
        growth = sum(after[x] for x in result.parts) / sum(row[x] for x in result.parts)
        after |= {part: after[part] / growth for part in result.parts}
    return after


@settings(max_examples=25)
@given(shapes, models, st.integers(0, 399), st.floats(1.1, 2), st.randoms())
def test_a_sentence_is_the_difference_of_two_predictions(shape, model, row, factor, random):
    before = forest().iloc[row].to_dict()
    for result in repartitioned(fitted(shape, model), random).each_composition():
        ends = [with_ratio_multiplied(before, result, x, factor) for x in result.sbp.balances]
        ends.append(before | {part: before[part] * factor for part in result.parts})
        start, *links = predicted(result, before, *ends)
        changes, meaning = links - start, result.meaning(factor, start=row)
        expected = changes if model == "gaussian" else np.exp(changes)
        assert meaning.estimate.tolist() == pytest.approx(expected)
        for sentence, change in zip(meaning.sentence, changes, strict=True):
            said = re.search(r"(?:with|is) a (rise|fall) of ([\d.e−-]+)(%?)", sentence)
            if said is None:
                assert np.exp(change) >= 3
                continue
            size = float(said[2].replace("−", "-")) * (1 if said[1] == "rise" else -1)
            assert size == pytest.approx(100 * np.expm1(change) if said[3] else change, rel=0.01)
