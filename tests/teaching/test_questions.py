"""Answers are judged by what they mean, and feedback names the fault."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import coda_widgets as cw
from coda_widgets.teaching.exercise import Exercise

START = cw.simulate(1, list("abcde"), effects={"a / b": -1, "t": 1}).fit()


def judge(question, **arguments):
    return question.check(question.read(START.spec.replace(**arguments), START), START)


def test_a_balance_is_right_exactly_when_a_row_of_signs_is_that_balance():
    question = cw.ask.balance("a", ["b", "c"])
    for p, q, r, s, t in permutations("abcde"):
        for nested in [(p, (q, (r, (s, t)))), ((p, q), (r, (s, t))), (p, ((q, r), (s, t)))]:
            rows = cw.SBP(nested).signs[list("abcde")].to_numpy().tolist()
            expected = [1, -1, -1, 0, 0] in rows or [-1, 1, 1, 0, 0] in rows
            assert judge(question, sbp=nested).right == expected


@pytest.mark.parametrize(
    ("sbp", "fault"),
    [
        (((("a", "b", "c"), "d"), "e"), "'c' is on the wrong side"),
        ((("d", ("a", "b", "c")), "e"), "'c' is on the wrong side"),
        ((("a", "b"), ("c", "d", "e")), "'e' is not part of this comparison"),
        ((((("a", "b"), "c"), "e"), "d"), "'d' is missing from it"),
        ((("a", "b"), ("c", "e")), "Put 'd' back"),
    ],
)
def test_feedback_names_the_part_at_fault(sbp, fault):
    right, text = judge(cw.ask.balance(["a", "b"], ["c", "d"], why="Secret."), sbp=sbp)
    assert not right
    assert fault in text
    assert "Secret" not in text


def test_equivalent_partitions_are_right_unless_the_direction_is_asked():
    wanted = (("a", "b"), ("c", "d", "e"))
    flipped = (("e", ("d", "c")), ("b", "a"))
    right, text = judge(cw.ask.partition(wanted, "?", why="So."), sbp=flipped)
    assert right
    assert text.endswith("only the sign. So.")
    assert judge(cw.ask.partition(wanted, "?", directed=True), sbp=flipped) == (
        False,
        "The right parts, but upside down. Flip y1 and y2.",
    )
    right, text = judge(cw.ask.partition(wanted, "?"), sbp=((("a", "b"), "c"), ("d", "e")))
    assert not right
    assert text.startswith("1 of the 2 balances in place.")
    assert "'c' is on the wrong side" in text


@pytest.mark.parametrize(
    ("answer", "total", "right", "said"),
    [
        ("subset", ["b"], True, "Right"),
        ("subset", "sum", False, "Another model"),
        ("subset", "auto", False, "You chose the geometric total"),
        ("subset", list("abcde"), False, "all the parts is the geometric"),
        ("geometric", list("edcba"), True, "Right"),
        (["a", "b"], ["b", "a"], True, "Right"),
        (["a", "b"], ["a", "c"], False, "'c' should not be in it"),
        (["a", "b"], ["a"], False, "needs more parts"),
        (None, None, True, "Right"),
    ],
)
def test_totals(answer, total, right, said):
    feedback = judge(cw.ask.total(answer, "?"), total=total)
    assert feedback.right == right
    assert said in feedback.text


@pytest.mark.parametrize(
    ("sides", "sign"),
    [
        (("a", "b"), "Negative"),
        (("b", "a"), "Positive"),
        (("b", ["d", "e"]), "Positive"),
        (("d", "e"), "No clear sign"),
        ((), "Positive"),
    ],
)
def test_a_sign_is_judged_whatever_the_partition(sides, sign):
    question = cw.ask.sign(*sides)
    assert [each for each in question.options if question.check(each, START).right] == [sign]


def test_students_never_start_from_the_answer():
    question = cw.ask.balance("a", "b")
    assert judge(question).right
    assert not judge(question, sbp=Exercise(START, question, ()).start.sbp).right
    with pytest.raises(cw.CodaError, match="answered before the student begins"):
        Exercise(START.with_sbp((("a", "b"), ("c", "d", "e"))), question, ())


@pytest.mark.parametrize(
    ("make", "lock", "message"),
    [
        (lambda: cw.ask.balance("a", "z"), (), "'z', which is not a part"),
        (lambda: cw.ask.balance("a", ["a", "b"]), (), "no part twice"),
        (lambda: cw.ask.balance("a", "e"), "partition", "is locked"),
        (lambda: cw.ask.total("mean", "?"), (), "must be 'geometric'"),
        (lambda: cw.ask.total("geometric", "?"), (), "another total="),
        (lambda: cw.ask.choice("?", ["x", "y"], "z"), (), "not among the options"),
        (lambda: [cw.ask.sign(), cw.ask.sign()], (), "the same text"),
        (lambda: "Build it", (), "made with cw.ask"),
        (cw.ask.sign, ["totals"], "Did you mean 'total'"),
    ],
)
def test_a_teachers_slip_is_refused(make, lock, message):
    with pytest.raises(cw.CodaError, match=message):
        Exercise(START, make(), lock)


def test_a_sign_that_rests_on_one_row_is_unclear():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.lognormal(sigma=0.3, size=(40, 3)), columns=list("abc"))
    table["y"] = random.normal(size=40)
    table.loc[0, ["a", "b", "y"]] = 4, 0.25, 9
    question = cw.ask.sign("a", "b")

    def right(**arguments):
        start = cw.fit(table, list("abc"), "y", **arguments)
        return [each for each in question.options if question.check(each, start).right]

    assert right(inference="textbook") == ["Positive"]
    assert right() == ["Unclear"]
    assert "p < 0.001, but" in question.check("Positive", cw.fit(table, list("abc"), "y")).text
    assert right(exclude=[0]) == ["No clear sign"]
