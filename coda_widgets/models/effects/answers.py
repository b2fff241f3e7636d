"""The nested tests, read as answers to "do shares matter?" and "does size matter?"."""

from typing import TYPE_CHECKING

from ..inference.verdicts import NO_EVIDENCE, YES
from ..summary import doubt_text, evidence_text, question
from .moves import natural_factor, term_effects
from .outcome import Outcome
from .sentences import action, finding, uncertainty
from .start import Start

if TYPE_CHECKING:
    from ..result import Result

_WITHOUT = {"global": "null", "total": "composition_only", "composition": "total_only"}
_GIVEN = {"geometric": "of the same size", "sum": "with the same sum"}


def answers(result: "Result") -> dict[str, dict[str, str]]:
    """For each test, its `question`, a short `answer` and the `evidence`."""
    found = {}
    for name, test in result.nested.tests.items():
        verdict, numbers = (
            result.verdict(name),
            evidence_text(test, result.nested.errors.calibrated),
        )
        answer = verdict.answer
        if answer == YES:
            evidence = _evidence(result, name, numbers)
        elif answer == NO_EVIDENCE:
            evidence = _lack_of_evidence(result, name, numbers)
        elif verdict.doubt:
            evidence = doubt_text(test, verdict.doubt)
        else:
            evidence = "There are too few clusters for this test."
        if result.nested.has_dropped_parts and result.nested.errors.calibrated:
            evidence += f" This allows for all {result.nested.parts_tried} parts that were tried."
        asked = question(name, result.total.kind)
        found[name] = {"question": asked, "answer": answer, "evidence": evidence}
    return found


def _claim(result: "Result", name: str) -> tuple[str, str]:
    """Among which rows the test looks, and what it looks for."""
    kind, response = result.total.kind, result.spec.response
    if name == "total":
        return "Among rows with the same shares", f"{response} varies with size"
    if name == "composition":
        given = _GIVEN.get(kind, "with the same subset total")
        return f"Among rows {given}", f"{response} varies with the shares"
    what = "the shares" if kind == "none" else "the shares, the size or both"
    return "Across the rows", f"{response} varies with {what}"


def _evidence(result: "Result", name: str, numbers: str) -> str:
    nested = result.nested
    among, claim = _claim(result, name)
    without, full = (
        f"{nested.comparison[model]['adj_r2']:.1%}".replace("-", "−")
        for model in (_WITHOUT[name], nested.main_name)
    )
    added = {"total": "size", "composition": "the shares"}.get(name, "the parts")
    text = (
        f"{among}, {claim} ({numbers}). Adding {added} takes the adjusted {nested.r2_name} from "
        f"{without} to {full}."
    )
    if name == "composition" and result.total.kind == "subset":
        text += " With a subset total, size alone can give this answer: check the geometric total."
    return text


def _lack_of_evidence(result: "Result", name: str, numbers: str) -> str:
    among, claim = _claim(result, name)
    text = f"{among}, the data do not show that {claim} ({numbers}). That is no proof of no effect"
    if name != "total":
        return f"{text}: the intervals show how large an effect remains possible."
    outcome, factor = Outcome.of(result), natural_factor(result)
    effects = term_effects(outcome, factor, Start.centre(result))
    estimate, low, high = (effects[column][-1] for column in ("estimate", "ci_low", "ci_high"))
    return (
        f"{text}: {action('every part', factor).lower()} is estimated to go with "
        f"{finding(outcome, estimate)} ({uncertainty(outcome, estimate, low, high)})."
    )
