"""The methods paragraph on a `Result`, to paste into a paper."""

from ...api.result import Result
from ...models.advice import inference_notes
from ...text import listing
from ..citations import SECOND_OPINION, data_sentences

_MODELS = {
    "gaussian": "linear regression",
    "logit": "logistic regression",
    "probit": "probit regression",
    "poisson": "Poisson regression with a log link",
    "negbin": "negative binomial regression with a log link and a dispersion estimated in each "
    "model",
    "gamma": "gamma regression with a log link",
    "ordered_logit": "cumulative logit (proportional odds) regression",
    "ordered_probit": "cumulative probit regression",
}
_ERRORS = {"model": "", "cluster": " (Zeileis et al. 2020)", "survey": " (Lumley 2004)"}
_ERRORS["CR2"] = " (Bell and McCaffrey 2002; Pustejovsky and Tipton 2018)"
_TESTS = {"F": "F", "LR": "likelihood-ratio", "Wald": "Wald"}


def methods(result: Result) -> list[str]:
    """Its sentences."""
    spec, errors, total = result.spec, result.nested.errors, result.total
    count = len(result.sbp.ids)
    sentences = data_sentences(result.accounting, [result.composition])
    sentences.append(
        f"The {len(result.parts)} parts were treated as a composition (Aitchison 1986) and "
        f"expressed as {count} isometric log-ratio balance{'s' * (count > 1)} of a sequential "
        "binary partition (Egozcue and Pawlowsky-Glahn 2005)."
    )
    sentences.append(_total(result))
    predictors = ["the balances", *["the total"] * (total.kind != "none"), *spec.covariates]
    extras = [
        f", {words.format(name)}"
        for name, words in [
            (spec.trials, "as successes out of {}"),
            (spec.exposure, "with the log of {} as offset"),
            (spec.frequencies, "counting each row as often as {} says"),
        ]
        if name
    ]
    sentences.append(
        f"The response, {spec.response}, was related to "
        f"{listing(predictors, most=30, quote=False)} by {_MODELS[result.family]}{''.join(extras)}."
    )
    sentences += result.nested.response.notes
    test = _TESTS[result.nested.tests["global"]["kind"].partition(",")[0]]
    tested = (
        f"The balances were tested jointly with a{'n' * (test == 'F')} {test} test"
        if total.kind == "none"
        else f"The balances, the total, and both together were tested with {test} tests"
    )
    source = _ERRORS.get("CR2" if errors.is_cr2 else errors.kind, " (Zeileis 2006)")
    sentences.append(f"Standard errors are {errors.description}{source}. {tested}.")
    sentences += inference_notes(result.nested)
    if errors.calibrated:
        sentences.append(SECOND_OPINION)
    if result.nested.has_dropped_parts:
        sentences.append("That allowance follows Berk et al. 2013.")
    level = f"{100 * spec.confidence:g}%"
    sentences.append(
        f"The partition was found by exploring, so balances are read with {level} intervals that "
        "hold for all balances at once (Scheffé 1953)."
        if spec.explored
        else f"Intervals are at the {level} level, and are given both for a single balance and "
        "for all possible balances at once (Scheffé 1953)."
    )
    return sentences


def _total(result: Result) -> str:
    total = result.total
    if total.kind == "none":
        return "No total was included, so the model is of shares only (Coenders et al. 2017)."
    covered = "parts" if total.kind == "geometric" else listing(total.parts, most=30, quote=False)
    measure = f"the sum of the logs of {'the ' * (total.kind == 'geometric')}{covered}"
    measure += f" divided by √{len(total.parts)}" * (len(total.parts) > 1)
    if total.kind == "sum":
        measure = "the log of the sum of the parts"
    return f"Size was measured by a total, {measure} (Coenders et al. 2017)."
