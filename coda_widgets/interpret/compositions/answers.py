"""The verdicts of a fit with a composition as response."""

from collections.abc import Mapping

import numpy as np

from ...design.terms import Balances, Size, Term
from ...errors import CodaError
from ...inference.verdicts import NO_EVIDENCE, UNCLEAR, YES, Doubt, second_opinion_doubt, verdicts
from ...models.compositions.grid import Grid
from ...models.compositions.regression import CompositionsRegression
from ...models.compositions.scalar import ScalarSolution
from ...models.compositions.solution import Solution
from ...models.doubts import OF_EXACT_FIT, Verdict, zeros_doubt
from ...models.evenness import evenness_doubt, may_be_evenness, rows_to_judge
from ...models.rivals import RIVALS_OF_CENSORED
from ...text import number, p_phrase
from ..evidence import doubt_text, evidence_text, statistic_text


def answers(result: CompositionsRegression) -> dict[str, dict[str, str]]:
    """For each test, its `question`, a short `answer` and the `evidence`."""
    found = {}
    for name, term in result.problem.tested.items():
        test, verdict = result.test_rows[name], judge_test(result, name)
        evidence = f"{evidence_text(test, result.is_calibrated)}."
        found[name] = {
            "question": _question(result.term_name(name), term),
            "answer": verdict.answer,
            "evidence": doubt_text(test, verdict.doubt) if verdict.doubt else evidence,
        }
    return found


def _question(name: str, term: Term) -> str:
    if isinstance(term, Size):
        return f"Does the size of {term.composition} matter?"
    return (
        f"Do the shares of {name} matter?" if isinstance(term, Balances) else f"Does {name} matter?"
    )


def judge_test(result: CompositionsRegression, name: str) -> Verdict:
    """The verdict on a predictor's shares, a total or a covariate."""
    p_value, level = result.test_rows[name]["p_value"], 1 - result.spec.confidence
    return Verdict.of(
        p_value, level, lambda: _doubt(result, name) if result.is_calibrated else None
    )


def _doubt(result: CompositionsRegression, name: str) -> Doubt | None:
    level = 1 - result.spec.confidence
    if result.solution.is_exact:
        return OF_EXACT_FIT
    if (p_robust := result.test_rows[name]["p_robust"]) >= level:
        joint = result.solution.second_opinion(name)
        return second_opinion_doubt(joint, p_robust, result.problem.sampling.unit)
    for how, rival in result.rivals.items():
        if (p_value := rival.tests(calibrated=True)[name]["p_value"]) >= level:
            return zeros_doubt(
                f"{p_phrase(p_value)} {how}", result.spec.zeros in RIVALS_OF_CENSORED
            )
    return _of_evenness(result, name)


def _of_evenness(result: CompositionsRegression, name: str) -> Doubt | None:
    """A total of logs also rises as the shares grow more even. Then the sum must agree."""
    problem, spec, term = result.problem, result.spec, result.problem.tested[name]
    if not isinstance(term, Size) or term.total.kind == "sum":
        return None
    rows = rows_to_judge(result.n)
    inputs, observed = problem.inputs[rows], problem.observed(rows)
    others = np.delete(problem.design.matrix(inputs), problem.columns_of(name), axis=1)
    given = others / np.maximum(np.linalg.norm(others, axis=0), 1e-150)
    residuals = np.linalg.qr(observed - given @ np.linalg.lstsq(given, observed)[0])[0]
    if not may_be_evenness(inputs.log_parts[term.composition], given, residuals):
        return None
    as_sum, level = spec.for_composition(term.composition, {"total": "sum"}), 1 - spec.confidence
    try:
        other = result.fitter.solve(spec.replace(**as_sum))
    except CodaError:
        return evenness_doubt(None, level, as_sum)

    def slopes(solution: Solution) -> np.ndarray:
        return solution.coefficients[solution.problem.columns_of(name)][0]

    p_value = other.tests(calibrated=True)[name]["p_value"]
    return evenness_doubt(p_value, level, as_sum, turns=slopes(result.solution) @ slopes(other) < 0)


def judge_cells(result: CompositionsRegression, grid: Grid) -> np.ndarray:
    """Terms × responses: the verdict on each slope, for balances found by exploring."""
    numbers, level = grid.numbers, 1 - result.spec.confidence
    second = numbers["p_robust_scheffe" if result.is_calibrated else "p_scheffe"]
    found = np.array(verdicts(numbers["p_scheffe"], second, level), dtype=object)
    found = found.reshape(second.shape)
    for rival in result.rivals.values() if result.is_calibrated and YES in found else ():
        of_rival = result.grid_of(rival)
        assert of_rival is not None
        its = of_rival.numbers
        agrees = (its["p_scheffe"] < level) & (its["estimate"] * numbers["estimate"] > 0)
        found[(found == YES) & ~agrees] = UNCLEAR
    for name, rows in result.problem.places.items() if result.is_calibrated else ():
        if YES in found[rows] and (result.solution.is_exact or _of_evenness(result, name)):
            found[rows][found[rows] == YES] = UNCLEAR
    return found


def readings(result: CompositionsRegression) -> dict[str, str]:
    """Each coefficient of the scalar model as a relative elasticity, in a sentence."""
    if not isinstance(result.solution, ScalarSolution):
        return {}
    response, betas, found = (
        result.names.each(result.spec.response),
        result.solution.betas.values,
        {},
    )
    ending = ", other predictors being equal." if len(betas) > 1 else "."
    for (name, columns), beta in zip(result.spec.predictors.items(), betas, strict=True):
        parts = result.names.each(columns[:2])
        reading = (
            f"Where a ratio of two parts of {name} is 1% higher, such as {parts[0]} / {parts[1]}, "
            f"the matching ratio of the response, {response[0]} / {response[1]}, is about "
            f"{number(abs(beta), 2)}% {'higher' if beta >= 0 else 'lower'}{ending}"
        )
        found[name] = _qualified(
            reading, judge_test(result, name), result.test_rows[name]["p_value"]
        )
    return found


def _qualified(reading: str, verdict: Verdict, p_value: float) -> str:
    """A sentence on a coefficient, with what must be said if it is no clear finding."""
    if verdict.doubt:
        return f"{reading} This is unclear: {p_phrase(p_value)}, but {verdict.doubt.finding}."
    if verdict.answer == NO_EVIDENCE:
        return f"{reading} There is no clear evidence for this ({p_phrase(p_value)})."
    return reading


def matrix_gain(result: CompositionsRegression) -> str:
    """The test of the matrix model against the scalar one; or nothing, if there is none."""
    if (test := result.scalar_test) is None or np.isnan(test["statistic"]):
        return ""
    evidence = f"{statistic_text(test)}, {p_phrase(test['p_value'])}"
    return f"Does the matrix model add to the scalar one? {evidence}."


def unclear_notes(found: Mapping[str, Mapping[str, str]]) -> list[str]:
    """For each "Unclear" among these `answers`, its question and its evidence."""
    unclear = (each for each in found.values() if each["answer"] == UNCLEAR)
    return [f"{each['question']} Unclear: {each['evidence']}" for each in unclear]
