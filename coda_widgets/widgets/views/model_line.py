"""The model in one line, and a chip for each choice in force from the Design menu."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from ...data.response import UnorderedError
from ...models.regression import Regression
from ...names import Names
from ...page.block import group
from ...spec import Spec
from ...state.kinds import ModelResult, ModelSpec
from ...text import listing
from .. import blocks
from ..blocks import Blocks
from ..context import Context

# A choice in words, and the changes that take it back.
_Chip = tuple[str, dict[str, Any]]

_WORDS = {
    "by": "Depends on {}",
    "curved": "Curved",
    "cluster": "Clusters: {}",
    "weights": "Survey weights: {}",
    "strata": "Survey strata: {}",
    "random": "Random intercept: {}",
    "within": "Between and within",
    "time": "Time: {}",
    "entry": "Entry: {}",
    "hazard_strata": "Hazard strata: {}",
    "frequencies": "Frequencies: {}",
    "inference": "Textbook inference",
    "trials": "Successes out of {}",
    "exposure": "Exposure: {}",
    "event": "Event: {}",
    "levels": "Order of the levels",
}
ESTIMATOR_LABELS = {
    "ml": "Maximum likelihood",
    "mm": "MM regression",
    "firth": "Firth's correction",
}
_TRANSFORMED = {"log": "log of {}", "spline": "spline of {}"}
_CLOSED = {True: "Shares only", False: "Size varies"}
_DEFAULTS = Spec()
_LONGEST_LIST = 80


def in_one_line(spec: ModelSpec, names: Names) -> str:
    """`BMI on diet, by sex, adjusted for age`."""
    response = (
        names(spec.response)
        if isinstance(spec, Spec)
        else f"Shares of {_few(names.each(spec.response))}"
    )
    if spec.time:
        response = f"Hazard of {response}"
    predictors = [name for name in spec.compositions if name]
    if isinstance(spec, Spec) and not predictors:
        predictors = names.each(spec.parts)
    clauses = [f"{response} on {_few(predictors or names.each(spec.covariates))}"]
    if spec.curved:
        clauses.append("curved")
    if spec.by:
        clauses.append(f"by {names(spec.by)}")
    covariates = [_as_entered(spec, name, names) for name in spec.covariates if name != spec.by]
    if predictors and covariates:
        clauses.append(f"adjusted for {_few(covariates)}")
    if spec.random:
        how = "between and within" if spec.within else "for a given"
        clauses.append(f"{how} {names(spec.random)}")
    sampling = "; survey design" if spec.is_survey else "; clustered" if spec.cluster else ""
    return ", ".join(clauses) + sampling


def model_line(ui: Context[ModelSpec, ModelResult]) -> Blocks:
    """A row under the toolbar, which a plain model does without."""
    app, spec = ui.app, ui.app.spec
    if app.data is None or "Design" not in app.menus:
        return []
    chips = [
        blocks.chip(words, partial(app.update, **undo))
        for words, undo in _chips(spec, ui.names)
        if not any(_is_idle(argument, ui) for argument in undo)
    ]
    if not chips and not (isinstance(spec, Spec) and spec.is_named):
        return []
    line = (
        blocks.text(in_one_line(spec, ui.names), "strong")
        if spec.response and spec.all_parts
        else None
    )
    return [group("model", [line, *chips])] if line or chips else []


def _is_idle(argument: str, ui: Context[ModelSpec, ModelResult]) -> bool:
    """The response's coding outlasts a change of family, in case that family comes back."""
    if argument not in ("event", "levels"):
        return False
    if isinstance(result := ui.app.result, Regression):
        return argument not in result.nested.family.takes
    return isinstance(ui.app.failure, UnorderedError)


def _few(names: Sequence[str]) -> str:
    """As many as leave the line short: it takes its room from every view."""
    lists = [listing(names, most=most, quote=False) for most in (4, 3, 2, 1)]
    return next((each for each in lists if len(each) <= _LONGEST_LIST), lists[-1])


def _as_entered(spec: ModelSpec, covariate: str, names: Names) -> str:
    transform = spec.transforms.get(covariate)
    return _TRANSFORMED[transform].format(names(covariate)) if transform else names(covariate)


def _chips(spec: ModelSpec, names: Names) -> Iterator[_Chip]:
    for name, words in _WORDS.items():
        default = getattr(_DEFAULTS, name)
        if (value := getattr(spec, name, default)) != default:
            yield words.format(value if name == "event" else names(value)), {name: default}
    if column := spec.subpopulation_column:
        level = (
            f" = {spec.subpopulation[column]}" if isinstance(spec.subpopulation, Mapping) else ""
        )
        yield f"Subpopulation: {names(column)}{level}", {"subpopulation": None}
    if isinstance(spec, Spec) and spec.estimator != "ml":
        yield ESTIMATOR_LABELS[spec.estimator], {"estimator": "ml"}
    if isinstance(spec, Spec) and spec.cov_type != "model" and not (spec.cluster or spec.is_survey):
        yield f"Robust errors ({spec.cov_type})", {"cov_type": "model"}
    if isinstance(spec.closed, Mapping):
        for name, closed in spec.closed.items():
            if closed is not None:
                yield f"{_CLOSED[closed]}: {name}", spec.for_composition(name, {"closed": None})
    elif spec.closed is not None:
        yield _CLOSED[spec.closed], {"closed": None}
    for name in spec.all_covariates:
        yield from _covariate_chips(spec, name, names(name))


def _covariate_chips(spec: ModelSpec, name: str, label: str) -> Iterator[_Chip]:
    if name in spec.transforms:
        words = f"{spec.transforms[name].title()} of {label}"
        yield words, without_coding(spec, name, "transforms")
    if name in spec.categorical:
        yield f"{label} as categories", without_coding(spec, name, "categorical", "references")
    if name in spec.references:
        words = f"Reference for {label}: {spec.references[name]}"
        yield words, without_coding(spec, name, "references")


def without_coding(spec: ModelSpec, covariate: str, *arguments: str) -> dict[str, Any]:
    """The changes that take a covariate out of these arguments."""
    rest = {
        "categorical": tuple(name for name in spec.categorical if name != covariate),
        "references": {name: x for name, x in spec.references.items() if name != covariate},
        "transforms": {name: x for name, x in spec.transforms.items() if name != covariate},
    }
    return {argument: rest[argument] for argument in arguments}
