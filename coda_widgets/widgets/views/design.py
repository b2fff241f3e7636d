"""The Design menu: how rows were sampled, and how the response and covariates are coded."""

from functools import partial
from typing import Any

from ...data.columns import categories
from ...data.response import UnorderedError, in_order
from ...spec import Spec
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context
from .columns import free_columns
from .confirming import holdout_choice
from .model_line import ESTIMATOR_LABELS, in_one_line, without_coding
from .study import GROUPING, repeated_controls, survey_controls, survival_controls
from .support import choices_for, column_choice, switch, why_not

_ERRORS = {
    "model": "From the model",
    **{name: f"Robust ({name})" for name in ("HC3", "HC1", "HC0")},
}
_INFERENCE = {"calibrated": "Calibrated", "textbook": "Textbook, as in R"}
_TRANSFORMS = {None: "As it is", "log": "Log", "spline": "Spline"}
_CLOSED = {None: "Read from the data", True: "Yes: shares only", False: "No: size varies"}


def design_menu(ui: Context) -> Blocks:
    if ui.app.data is None:
        return [blocks.text("Open some data first.", "muted")]

    spec = ui.app.spec
    closed = "Rows add up to a constant" + (f" in {ui.app.edited}" if spec.is_named else "")
    estimators = choices_for(ui, "estimator", ESTIMATOR_LABELS)
    return [
        blocks.text(in_one_line(spec, ui.names), "muted") if ui.app.is_complete() else None,
        blocks.heading("Effects"),
        *_shape_of_effects(ui),
        blocks.heading("Sampling"),
        _errors_choice(ui),
        *_clusters_and_weights(ui),
        *survey_controls(ui),
        *repeated_controls(ui),
        column_choice(ui, "Frequencies", "frequencies", "number"),
        blocks.select(closed, ui.argument("closed"), _CLOSED),
        _inference_choice(ui),
        *holdout_choice(ui),
        blocks.heading("Response"),
        blocks.select("Estimator", ui.argument("estimator"), estimators),
        *survival_controls(ui),
        column_choice(ui, "Successes out of", "trials", "number"),
        column_choice(ui, "Exposure", "exposure", "number"),
        *_response_coding(ui),
        *_covariate_coding(ui),
    ]


def compositions_design_menu(ui: Context) -> Blocks:
    """The same, where the response is a composition."""
    if ui.app.data is None:
        return [blocks.text("Open some data first.", "muted")]
    return [
        blocks.text(in_one_line(ui.app.spec, ui.names), "muted") if ui.app.is_complete() else None,
        blocks.heading("Sampling"),
        *_clusters_and_weights(ui),
        _inference_choice(ui),
        *_covariate_coding(ui),
    ]


def _clusters_and_weights(ui: Context) -> list[Block]:
    return [
        column_choice(ui, "Clusters", "cluster", *GROUPING),
        column_choice(ui, "Survey weights", "weights", "number"),
    ]


def _shape_of_effects(ui: Context) -> Blocks:
    by = ui.argument("by")
    moderators = free_columns(ui, by.value, "category", "number")
    reason = "" if by.value else why_not(ui, "by", "any column")
    return [
        blocks.select("Depends on", by, moderators | {None: "Nothing"}, disabled=reason)
        if moderators.keys() - {None}
        else None,
        *switch(ui, "Curved", "curved"),
    ]


def _inference_choice(ui: Context) -> Block:
    return blocks.select("P-values and intervals", ui.argument("inference"), _INFERENCE)


def _errors_choice(ui: Context) -> Block:
    """Clusters and survey weights bring errors of their own."""
    app, bound = ui.app, ui.argument("cov_type")
    if not app.spec.is_survey and app.cluster is None:
        reason = why_not(ui, "cov_type", "HC3") if bound.value == "model" else ""
        usual = app.result.nested.family.usual_errors.kind if app.result else "model"
        labels = _ERRORS if usual == "model" else _ERRORS | {"model": "Robust (the default)"}
        return blocks.select("Standard errors", bound, labels, disabled=reason)
    in_use, cause = ("Survey", "design") if app.spec.is_survey else ("Clustered", "clusters")
    reason = f"Set by the {cause} below."
    return blocks.select("Standard errors", bound, {bound.value: in_use}, disabled=reason)


def ask_for_order(ui: Context) -> Blocks:
    """Shown when the response has categories in no known order."""
    if not isinstance(ui.app.failure, UnorderedError):
        return []
    levels = categories(ui.app.data, ui.app.response, "response").categories.tolist()
    return _order_editor(ui, levels)


def _response_coding(ui: Context) -> list[Block]:
    result = ui.app.result
    if result is None or not (levels := result.nested.response.levels):
        return []
    if not result.nested.family.has_thresholds:
        event = Bound(levels[1], ui.argument("event").set)
        # A model of survival has only two levels, however many outcomes it censors.
        outcomes = ui.cached(
            "events",
            result.nested,
            lambda: in_order(result.sample, result.spec).categories.tolist(),
        )
        return [blocks.select("Event", event, sorted(outcomes, key=str))]
    return [blocks.details("Order of the levels", [blocks.stack(*_order_editor(ui, [*levels]))])]


def _order_editor(ui: Context, levels: list[Any]) -> list[Block]:
    """A list for each rank. A level that is chosen moves there, and the others make room."""
    order = ui.cached("order", (ui.app.response, levels), levels.copy)

    def place(rank: int, level: Any) -> None:
        order.insert(rank, order.pop(order.index(level)))

    ends = {0: " (lowest)", len(order) - 1: " (highest)"}
    ranks = [
        blocks.select(f"{i + 1}{ends.get(i, '')}", Bound(level, partial(place, i)), levels)
        for i, level in enumerate(order)
    ]
    use = partial(ui.app.update, levels=tuple(order))
    return [*ranks, blocks.button("Use this order", use, primary=True)]


def _covariate_coding(ui: Context) -> list[Block]:
    app, kinds = ui.app, ui.app.column_kinds()
    coded = {each.name: each.levels for each in app.result.sample.covariates} if app.result else {}

    def as_codes(name: str, is_code: bool) -> None:
        changes = without_coding(app.spec, name, "categorical", "references")
        if name in app.spec.transforms:
            changes |= without_coding(app.spec, name, "transforms")
        if is_code:
            changes["categorical"] += (name,)
        app.update(**changes)

    def transform(name: str, kind: str | None) -> None:
        others = without_coding(app.spec, name, "transforms")["transforms"]
        app.transforms = others | {name: kind} if kind else others

    def refer(name: str, level: Any) -> None:
        app.references = {**app.references, name: level}

    controls = []
    for name in app.spec.all_covariates:
        label = ui.names(name)
        is_number = kinds.get(name) == "number" and name not in app.categorical
        can_transform = isinstance(app.spec, Spec) and is_number and name != app.spec.by
        if can_transform or name in app.spec.transforms:
            entered = Bound(app.transforms.get(name), partial(transform, name))
            controls.append(blocks.select(f"Use {label}", entered, _TRANSFORMS))
        if kinds.get(name) == "number":
            is_code = Bound(name in app.categorical, partial(as_codes, name))
            controls.append(blocks.toggle(f"{label} holds codes for categories", is_code))
        if levels := coded.get(name):
            reference = Bound(levels[0], partial(refer, name))
            controls.append(blocks.select(f"Reference for {label}", reference, sorted(levels)))
    return [blocks.heading("Covariates"), *controls] if controls else []
