"""The choices at the top left of a regression's page."""

from ...estimators.families import FAMILIES
from .. import blocks
from ..blocks import Blocks
from ..context import Context
from .support import choices_for


def toolbar(ui: Context, has_tabs: bool) -> Blocks:
    """Without the builders' tabs, a list chooses the composition in view."""
    app, spec = ui.app, ui.app.spec
    if app.data is None:
        return []
    parts = set(spec.all_parts)
    free = [c for c, kind in app.column_kinds().items() if kind != "other" and c not in parts]
    families = {name: family.label for name, family in FAMILIES.items()}
    chosen = app.result and spec.family == "auto" and families[app.result.family]
    automatic = {"auto": f"{chosen} (auto)" if chosen else "Automatic"}
    covariates = [name for name in free if name != spec.response]
    none: dict[str | None, str] = {None: "None"} if spec.response else {}
    controls = [
        blocks.select("Response", ui.argument("response"), none | ui.names.choices(free)),
        blocks.select(
            "Family", ui.argument("family"), choices_for(ui, "family", automatic | families)
        ),
        blocks.multi_select("Covariates", ui.argument("covariates"), ui.names.choices(covariates)),
    ]
    if spec.is_named and not has_tabs:
        controls.append(blocks.select("Composition", ui.argument("editing"), list(spec.parts)))
    return controls
