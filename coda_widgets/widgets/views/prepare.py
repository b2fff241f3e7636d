"""The Prepare menu: from the columns on file to positive parts."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from ...data.parts import merged_parts, split_part
from ...data.row_names import row_names
from ...data.suspects.labels import is_called_total
from ...data.zeros.replacement import COUNT_METHODS, METHODS
from ...errors import CodaError
from ...spec import Spec
from ...text import counted, exact, listing
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context, DataContext
from .columns import free_columns
from .naming import naming
from .opening import file_tools, upload_button
from .rows import put_back_controls
from .taxa import fewer_parts

_LIMITS_IN_VIEW = 2
_SPLITS_IN_VIEW = 6
# Names of what shares are commonly shares of, besides "total".
_SIZE_WORDS = re.compile(
    r"(?<![a-z])(budget|spend|spending|expenditure|amount|size)(?![a-z])",
    re.IGNORECASE,
)


def prepare_menu(ui: Context) -> Blocks:
    app = ui.app
    if app.data is None:
        return [upload_button(ui, "Upload a file…")]
    size, has_several = ui.argument("size"), len(app.spec.compositions) > 1
    share_zeros = has_several and not isinstance(app.spec, Spec)
    return [
        blocks.text(f"For {app.edited or 'the response'}", "strong") if has_several else None,
        blocks.heading("Shares plus a size"),
        blocks.select("Multiply shares by", size, free_columns(ui, size.value, "number")),
        blocks.heading("Zeros, in every composition" if share_zeros else "Zeros"),
        *zero_method(ui),
        *detection_limits(ui),
        blocks.heading("Merged parts"),
        *_merging(ui),
        *fewer_parts(ui),
        *_table_tools(ui),
    ]


def _table_tools(ui: Context) -> Blocks:
    return [
        *_rows_left_out(ui),
        *_answers(ui),
        blocks.heading("Table"),
        naming(ui),
        upload_button(ui, "Open another file…"),
        *file_tools(ui),
    ]


def _rows_left_out(ui: Context) -> list[Block]:
    excluded = ui.app.exclude
    # Positions beyond the table have no names; the failure's own remedy forgets them.
    if not excluded or excluded[-1] >= len(ui.app.data):
        return []
    heading = f"Left out: {row_names(ui.app.data, excluded)}" if len(excluded) == 1 else None
    return [blocks.heading(heading or f"{len(excluded):,} rows left out"), *put_back_controls(ui)]


def _answers(ui: Context) -> list[Block]:
    """What was said about suspect rows and values, each with a button that takes it back."""
    app = ui.app
    answers: dict[str, dict[str, Any]] = {}
    if app.real_rows:
        answers[f"{counted(len(app.real_rows), 'row')} kept as real"] = {"real_rows": ()}
    for argument, meaning in (("missing_codes", "missing"), ("real_values", "real")):
        by_column = getattr(app, argument)
        for name, values in by_column.items():
            said = (
                f"{listing(list(map(exact, values)), quote=False)} is {meaning}"
                if values
                else "every value is real"
            )
            others = {other: each for other, each in by_column.items() if other != name}
            answers[f"In {ui.names(name)}, {said}"] = {argument: others}
    rows = [
        blocks.row(blocks.text(said), blocks.button("Ask again", partial(app.update, **changes)))
        for said, changes in answers.items()
    ]
    return [blocks.heading("Your answers"), *rows] if rows else []


def zero_method(ui: DataContext) -> list[Block]:
    """The choice of what to do with zeros, and what it means."""
    method = ui.argument("zeros")
    choices: dict[str | None, str] = {None: "Stop and ask"}
    choices.update({method: method for method in METHODS}, drop="Drop rows")
    controls = [blocks.select("Method", method, choices)]
    if method.value in METHODS:
        controls.append(blocks.text(METHODS[method.value], "muted"))
    return controls


def detection_limits(ui: DataContext) -> list[Block]:
    """A box for each part with replaced zeros, unless its cells state their own limits."""
    app = ui.app
    described = looking.described if (looking := app.looking()) else app.result
    composition = described and described.sample.compositions[app.edited]
    if not composition or not composition.imputed or ui.argument("zeros").value in COUNT_METHODS:
        return []
    replacement = composition.recipe.replacement
    assert replacement is not None

    def set_limit(part: str, limit: float | None) -> None:
        others = {name: each for name, each in app.detection_limits.items() if name != part}
        app.detection_limits = others | ({part: limit} if limit else {})

    limits = {
        ui.names.titled(part): Bound(limit, partial(set_limit, part))
        for part, limit in zip(composition.parts, replacement.limits.tolist(), strict=True)
        if part in composition.imputed and part in (*replacement.assumed, *app.detection_limits)
    }
    if len(limits) <= _LIMITS_IN_VIEW:
        return [blocks.number(f"Limit of {part}", limit, 0) for part, limit in limits.items()]
    boxes = [blocks.number(part, limit, 0) for part, limit in limits.items()]
    return [blocks.details(f"Detection limits of {len(boxes)} parts", [blocks.stack(*boxes)])]


def size_offer(ui: Context) -> Blocks:
    """A banner, where the parts are shares and another column could be their total."""
    app, declined = ui.app, ui.option("declined", False)
    if app.result is None or not ui.result.composition.closed or declined.value:
        return []
    free = [name for name in free_columns(ui, None, "number") if name]
    sizes = [name for name in free if is_called_total(name)][:3]
    sizes = sizes or [name for name in free if _SIZE_WORDS.search(name)][:3]
    multiply = ui.argument("size").set
    if not sizes or multiply is None:
        return []
    return [
        blocks.note(
            "These parts are shares, so the model cannot say whether size matters. Multiplied by "
            "each row's total, they become amounts.",
            *(
                blocks.button(f"Multiply by {ui.names(name)}", partial(multiply, name))
                for name in sizes
            ),
            blocks.button("Keep the shares", partial(ui.options.update, declined=True)),
        )
    ]


def _merging(ui: Context) -> list[Block]:
    app = ui.app
    ticked, name = ui.option("group", ()), ui.option("name", "")
    composition = app.spec.compositions[app.edited]
    group = [part for part in ticked.value if part in composition.parts]
    elsewhere = set(app.spec.all_parts).difference(composition.parts)

    def change(changes: Mapping[str, Any]) -> None:
        app.update(**app.spec.for_composition(app.edited, changes))

    def merge() -> None:
        typed, taken = name.value.strip(), {*app.data.columns, *app.merge}.difference(group)
        if typed in taken:
            raise CodaError(
                f"There is already a column or part called '{typed}'. Type another name."
            )
        changes = merged_parts(composition, group, typed, taken).changes
        ui.options.update(group=(), name="")  # first, because the update draws the menu
        change(changes)

    def split(part: str) -> None:
        change(split_part(composition, part))

    can_merge = 1 < len(group) < len(composition.parts)
    form = [
        blocks.multi_select(
            "Parts to merge",
            Bound(group, ticked.set),
            ui.names.choices(composition.parts),
            inline=True,
        ),
        blocks.entry("Name", name, "optional"),
        blocks.button("Merge", merge if can_merge else None, primary=True),
    ]
    splits = [
        blocks.button(
            f"Split {ui.names(part)}", partial(split, part), hint=ui.names.listing(columns)
        )
        for part, columns in app.merge.items()
        if part not in elsewhere
    ]
    if len(splits) > _SPLITS_IN_VIEW:
        splits = [blocks.details(f"Split one of {len(splits):,}", [blocks.stack(*splits)])]
    return [*splits, blocks.details("Add some parts together", [blocks.stack(*form)])]
