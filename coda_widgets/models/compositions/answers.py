"""The verdicts of a fit with a composition as response."""

from typing import TYPE_CHECKING

import numpy as np

from ...inference.verdicts import NO_EVIDENCE, UNCLEAR, YES, Doubt, second_opinion_doubt, verdicts
from ...interpret.evidence import doubt_text, evidence_text
from ...text import p_phrase
from ..doubts import Verdict, zeros_doubt
from ..rivals import RIVALS_OF_CENSORED
from .matrix import MatrixSolution
from .terms import Grid, matrix_grid

if TYPE_CHECKING:
    from .result import CompositionsResult

_QUESTIONS = {
    "shares": "Do the shares of {} matter?",
    "total": "Does the size of {} matter?",
    "covariate": "Does {} matter?",
}


def answers(result: "CompositionsResult") -> dict[str, dict[str, str]]:
    """For each test, its `question`, a short `answer` and the `evidence`."""
    found = {}
    for effect in result.solution.design.effects:
        test, verdict = result.test_rows[effect.name], judge_test(result, effect.name)
        evidence = f"{evidence_text(test, result.is_calibrated)}."
        found[effect.name] = {
            "question": _QUESTIONS[effect.kind].format(effect.source),
            "answer": verdict.answer,
            "evidence": doubt_text(test, verdict.doubt) if verdict.doubt else evidence,
        }
    return found


def judge_test(result: "CompositionsResult", name: str) -> Verdict:
    """The verdict on a predictor's shares, a total or a covariate."""
    p_value, level = result.test_rows[name]["p_value"], 1 - result.spec.confidence
    return Verdict.of(
        p_value, level, lambda: _doubt(result, name) if result.is_calibrated else None
    )


def _doubt(result: "CompositionsResult", name: str) -> Doubt | None:
    level = 1 - result.spec.confidence
    if (p_robust := result.test_rows[name]["p_robust"]) >= level:
        return second_opinion_doubt(result.solution.second_opinion(name), p_robust, unit="row")
    for how, rival in result.rivals.items():
        if (p_value := rival.tests(calibrated=True)[name]["p_value"]) >= level:
            return zeros_doubt(
                f"{p_phrase(p_value)} {how}", result.spec.zeros in RIVALS_OF_CENSORED
            )
    return None


def judge_cells(result: "CompositionsResult", grid: Grid) -> np.ndarray:
    """Terms × responses: the verdict on each slope, for balances found by exploring."""
    numbers, level = grid.numbers, 1 - result.spec.confidence
    second = numbers["p_robust_scheffe" if result.is_calibrated else "p_scheffe"]
    found = np.array(verdicts(numbers["p_scheffe"], second, level), dtype=object)
    found = found.reshape(second.shape)
    for rival in result.rivals.values() if result.is_calibrated and YES in found else ():
        assert isinstance(rival, MatrixSolution)
        its = matrix_grid(rival, result.sbp, result.sbps, result.spec.confidence).numbers
        agrees = (its["p_scheffe"] < level) & (its["estimate"] * numbers["estimate"] > 0)
        found[(found == YES) & ~agrees] = UNCLEAR
    return found


def qualified(reading: str, verdict: Verdict, p_value: float) -> str:
    """A sentence on a coefficient, with what must be said if it is no clear finding."""
    if verdict.doubt:
        return f"{reading} This is unclear: {p_phrase(p_value)}, but {verdict.doubt.finding}."
    if verdict.answer == NO_EVIDENCE:
        return f"{reading} There is no clear evidence for this ({p_phrase(p_value)})."
    return reading
