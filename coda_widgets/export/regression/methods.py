"""The methods paragraph on a regression, to paste into a paper."""

from ...design.transforms import Logarithm, Spline
from ...geometry.totals import Total
from ...models.advice import inference_notes
from ...models.regression import Regression
from ...text import capitalised, counted, level_text, listing, number, of_composition
from ..citations import SECOND_OPINION, data_sentences

_ERRORS = {"model": "", "cluster": " (Zeileis et al. 2020)", "survey": " (Lumley 2004)"}
_ERRORS["own"] = ""
_ERRORS["CR2"] = " (Bell and McCaffrey 2002; Pustejovsky and Tipton 2018)"
_TESTS = {"F": "F", "LR": "likelihood-ratio", "Wald": "Wald"}


def methods(result: Regression) -> list[str]:
    """Its sentences."""
    spec, errors = result.spec, result.nested.errors
    sentences = data_sentences(result.accounting, result.sample.compositions.values())
    for name, sbp in result.partitions.items():
        balances = counted(len(sbp.ids), "isometric log-ratio balance")
        sentences.append(
            f"The {len(sbp.parts)} parts{of_composition(name)} were treated as a composition "
            f"(Aitchison 1986) and expressed as {balances} of a sequential binary partition "
            "(Egozcue and Pawlowsky-Glahn 2005)."
        )
        sentences.append(_total(name, result.totals[name].shown(result.names)))
    predictors = [*_coordinates(result), *result.names.each(spec.all_covariates)]
    extras = [
        f", {words.format(result.names(name))}"
        for name, words in [
            (spec.trials, "as successes out of {}"),
            (spec.exposure, "with the log of {} as offset"),
            (spec.frequencies, "counting each row as often as {} says"),
        ]
        if name
    ]
    sentences.append(
        f"The response, {result.names.titled(spec.response)}, was related to "
        f"{listing(predictors, most=30, quote=False)} by {result.nested.family.method}"
        f"{''.join(extras)}."
    )
    sentences += result.nested.response.notes
    sentences += [*_groups(result), *_transforms(result), *_products(result)]
    source = _ERRORS.get("CR2" if errors.is_cr2 else errors.kind, " (Zeileis 2006)")
    if result.sample.survival is not None and errors.kind not in ("model", "survey"):
        source = " (Lin and Wei 1989)"
    sentences.append(f"Standard errors are {errors.description}{source}. {_tests(result)}")
    if "proportional_hazards" in result.nested.checks:
        sentences.append(
            "Proportional hazards were checked by a score test against Kaplan–Meier time "
            "(Grambsch and Therneau 1994)."
        )
    sentences += inference_notes(result.nested)
    if errors.calibrated:
        sentences.append(SECOND_OPINION)
    if result.nested.has_dropped_parts:
        sentences.append("That allowance follows Berk et al. 2013.")
    level = level_text(spec.confidence)
    sentences.append(
        f"The partition was found by exploring, so balances are read with {level} intervals that "
        "hold for all balances at once (Scheffé 1953)."
        if spec.explored
        else f"Intervals are at the {level} level, and are given both for a single balance and "
        "for all possible balances at once (Scheffé 1953)."
    )
    return sentences


def _total(name: str, total: Total) -> str:
    if total.kind == "none":
        whose = f"{name} enters by its" if name else "the model is of"
        return (
            f"No total{of_composition(name)} was included, so {whose} shares only "
            "(Coenders et al. 2017)."
        )
    covered = "the parts"
    if total.kind != "geometric":
        covered = listing(total.parts, most=30, quote=False)
    measure = f"the sum of the logs of {covered}"
    if total.kind == "sum":
        measure = "the log of the sum of the parts"
    elif len(total.parts) > 1:
        measure += f" divided by √{len(total.parts)}"
    size = f"The size of {name}" if name else "Size"
    return f"{size} was measured by a total, {measure} (Coenders et al. 2017)."


def _coordinates(result: Regression) -> list[str]:
    count = sum(total.kind != "none" for total in result.totals.values())
    totals = {0: [], 1: ["the total"]}.get(count, ["the totals"])
    return ["the balances", *totals]


def _groups(result: Regression) -> list[str]:
    if (groups := result.sample.groups) is None:
        return []
    name = result.names(groups.name)
    sentences = [f"Each of the {len(groups):,} groups of {name} had a normal random intercept."]
    if result.spec.within:
        sentences.append(
            f"{capitalised(listing(_coordinates(result), quote=False))} each entered twice: as the "
            "group's mean, for the effect between groups, and as the row's departure from that "
            "mean, for the effect within them (Mundlak 1978)."
        )
    if not result.nested.family.scale.is_linear:
        sentences.append("Effects are conditional on the group's intercept.")
    return sentences


def _transforms(result: Regression) -> list[str]:
    sentences = []
    for term in result.design.terms:
        if isinstance(term, Logarithm):
            sentences.append(
                f"The covariate {result.names(term.name)} entered as its natural logarithm."
            )
        elif isinstance(term, Spline):
            knots = listing([number(knot) for knot in term.knots[1:-1]], quote=False)
            sentences.append(
                f"The covariate {result.names(term.name)} entered as a natural cubic spline "
                f"with {len(term.sources)} degrees of freedom, and inner knots at its quartiles "
                f"({knots})."
            )
    return sentences


def _products(result: Regression) -> list[str]:
    sentences, coordinates = [], listing(_coordinates(result), quote=False)
    if moderator := result.moderator:
        coding = (
            f"with {moderator.groups[0]} as the reference level"
            if moderator.coding.levels
            else f"centred at its mean of {number(moderator.mean, 4)}"
        )
        sentences.append(
            f"To let their slopes differ, {coordinates} were also centred and multiplied by "
            f"{result.names(moderator.name)}, "
            f"{coding}."
        )
    if result.spec.curved:
        sentences.append(
            f"To let the effects curve, all squares and products of {coordinates} were added, "
            "centred at their means."
        )
    return sentences


def _tests(result: Regression) -> str:
    tests = result.nested.tests
    kind = _TESTS[tests["global"]["kind"].partition(",")[0]]
    if len(tests) == 1:
        return f"The balances were tested jointly with {'an' if kind == 'F' else 'a'} {kind} test."
    if "total" in tests:
        tested = ["the balances", "the total", "both together"]
    elif result.spec.within:
        own = (
            "the balances and the total" if "the total" in _coordinates(result) else "the balances"
        )
        own = own if len(result.partitions) == 1 else f"each composition's {_own_tests(result)}"
        tested = [f"{own} between groups", "the same within groups", "all of them together"]
    elif any(":" in name for name in tests):
        tested = [f"each composition's {_own_tests(result)}", "all of them together"]
    else:
        tested = ["the balances"]
    tested += [f"the {name}" for name in ("moderation", "curvature") if name in tests]
    sentence = f"{capitalised(listing(tested, quote=False))} were tested with {kind} tests."
    if result.moderator or result.spec.curved:
        sentence += " A test drops every term that involves what is tested, products included."
    return sentence


def _own_tests(result: Regression) -> str:
    has_total = any(name.endswith(":total") for name in result.nested.tests)
    return "balances, each total" if has_total else "balances"
