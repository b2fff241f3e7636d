"""The model in one line, and a chip for each choice in force from the Design menu."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...page.block import group
from ...spec import Spec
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
    "frequencies": "Frequencies: {}",
    "inference": "Textbook inference",
    "trials": "Successes out of {}",
    "exposure": "Exposure: {}",
    "event": "Event: {}",
    "levels": "Order of the levels",
}
_TRANSFORMED = {"log": "log of {}", "spline": "spline of {}"}
_DEFAULTS = Spec()


def in_one_line(spec: Spec) -> str:
    """`BMI on diet, by sex, adjusted for age`."""
    predictors = list(spec.compositions) if spec.is_named else spec.parts
    clauses = [f"{spec.response} on {listing(predictors, most=4, quote=False)}"]
    if spec.curved:
        clauses.append("curved")
    if spec.by:
        clauses.append(f"by {spec.by}")
    if covariates := [_as_entered(spec, name) for name in spec.covariates if name != spec.by]:
        clauses.append(f"adjusted for {listing(covariates, most=4, quote=False)}")
    sampling = "; survey design" if spec.weights else "; clustered" if spec.cluster else ""
    return ", ".join(clauses) + sampling


def model_line(ui: Context) -> Blocks:
    """A row under the toolbar, which a plain model does without."""
    app, spec = ui.app, ui.app.spec
    if app.data is None or "Design" not in app.menus:
        return []
    chips = [blocks.chip(words, partial(app.update, **undo)) for words, undo in _chips(spec)]
    if not chips and not spec.is_named:
        return []
    line = blocks.text(in_one_line(spec), "strong") if spec.response and spec.all_parts else None
    return [group("model", [line, *chips])]


def _as_entered(spec: Spec, covariate: str) -> str:
    transform = spec.transforms.get(covariate)
    return _TRANSFORMED[transform].format(covariate) if transform else covariate


def _chips(spec: Spec) -> Iterator[_Chip]:
    for name, words in _WORDS.items():
        if (value := getattr(spec, name)) != (default := getattr(_DEFAULTS, name)):
            yield words.format(value), {name: default}
    if spec.cov_type != "model" and not (spec.cluster or spec.weights):
        yield f"Robust errors ({spec.cov_type})", {"cov_type": "model"}
    for name, composition in spec.compositions.items():
        if composition.closed is not None:
            words = "Shares only" if composition.closed else "Size varies"
            undo = spec.for_composition(name, {"closed": None})
            yield f"{words}: {name}" if name else words, undo
    for name in spec.all_covariates:
        yield from _covariate_chips(spec, name)


def _covariate_chips(spec: Spec, name: str) -> Iterator[_Chip]:
    if name in spec.transforms:
        words = f"{spec.transforms[name].title()} of {name}"
        yield words, without_coding(spec, name, "transforms")
    if name in spec.categorical:
        yield f"{name} as categories", without_coding(spec, name, "categorical", "references")
    if name in spec.references:
        words = f"Reference for {name}: {spec.references[name]}"
        yield words, without_coding(spec, name, "references")


def without_coding(spec: Spec, covariate: str, *arguments: str) -> dict[str, Any]:
    """The changes that take a covariate out of these arguments."""
    rest = {
        "categorical": tuple(name for name in spec.categorical if name != covariate),
        "references": {name: x for name, x in spec.references.items() if name != covariate},
        "transforms": {name: x for name, x in spec.transforms.items() if name != covariate},
    }
    return {argument: rest[argument] for argument in arguments}
