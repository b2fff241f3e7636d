"""The nested tests, read as answers to "do shares matter?" and "does size matter?"."""

from ..design.group_means import BETWEEN
from ..design.terms import Balances
from ..inference.verdicts import NO_EVIDENCE, YES
from ..models.regression import Regression
from ..text import formatted, uncapitalised
from .evidence import doubt_text, evidence_text
from .moves import natural_factor, term_effects
from .outcome import Outcome
from .questions import question, subject
from .sentences import action, every_part, finding, uncertainty
from .start import Start

_AMONG = {
    "geometric": "Among rows of the same size",
    "sum": "Among rows with the same sum",
    "subset": "Among rows with the same subset total",
    "none": "Across the rows",
}


def answers(result: Regression) -> dict[str, dict[str, str]]:
    """For each test, its `question`, a short `answer` and the `evidence`."""
    found = {}
    for name, test in result.nested.tests.items():
        verdict = result.verdict(name)
        numbers = evidence_text(test, result.nested.errors.calibrated)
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
        asked = question(result, name)
        found[name] = {"question": asked, "answer": answer, "evidence": evidence}
    return found


def _claim(result: Regression, name: str) -> tuple[str, str]:
    """Among which rows the test looks, and what it looks for."""
    response, aspect = result.names(result.spec.response), name.rpartition(":")[2]
    if aspect == "moderation":
        return (
            "Across the rows",
            f"the effects on {response} differ with {result.names(result.spec.by)}",
        )
    if aspect == "curvature":
        return "Across the rows", f"the effects on {response} bend, or depend on each other"
    if aspect == "global":
        what = "the shares, the size or both" if result.nested.has_size else "the shares"
        return "Across the rows", f"{response} varies with {what}"
    factor = result.design.factors[name]
    kind = result.totals[factor.composition].kind
    among = "Among rows with the same shares" if aspect == "total" else _AMONG[kind]
    if factor.scope == BETWEEN:
        among = among.replace("rows", "groups")
    return among, f"{response} varies with {subject(result, name)}"


def _evidence(result: Regression, name: str, numbers: str) -> str:
    nested = result.nested
    among, claim = _claim(result, name)
    without, full = (
        formatted(nested.comparison[model]["adj_r2"], ".1%")
        for model in (nested.hierarchy.against[name], nested.main_name)
    )
    added, factor = subject(result, name), result.design.factors.get(name)
    text = (
        f"{among}, {claim} ({numbers}). Adding {added} takes the adjusted {nested.r2_name} from "
        f"{without} to {full}."
    )
    if isinstance(factor, Balances) and result.totals[factor.composition].kind == "subset":
        text += " With a subset total, size alone can give this answer: check the geometric total."
    return text


def _lack_of_evidence(result: Regression, name: str, numbers: str) -> str:
    among, claim = _claim(result, name)
    text = f"{among}, the data do not show that {claim} ({numbers}). That is no proof of no effect"
    composition, _, aspect = name.rpartition(":")
    if aspect != "total" or result.spec.by or result.spec.curved:
        return f"{text}: the intervals show how large an effect remains possible."
    result = result.of(composition)
    outcome, factor = Outcome.of(result), natural_factor(result)
    effects = term_effects(outcome, factor, Start.centre(result))
    estimate, low, high = (effects[column][-1] for column in ("estimate", "ci_low", "ci_high"))
    return (
        f"{text}: {uncapitalised(action(every_part(result), factor))} is estimated to go with "
        f"{finding(outcome, estimate)} ({uncertainty(outcome, estimate, low, high)})."
    )
