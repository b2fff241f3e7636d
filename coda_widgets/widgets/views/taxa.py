"""The Prepare menu's way to fewer parts: up to a rank, and with the rare ones summed."""

from contextlib import suppress
from typing import Any

import pandas as pd

from ...data.grouping import Groups, as_lookup, grouped
from ...data.reading import SUFFIXES, read_upload
from ...data.taxonomy import ranks_of_parts, taxa_of, taxonomy_of
from ...errors import CodaError
from ...geometry.hierarchy import lookup_ranks
from ...geometry.sbp import SBP
from ...text import counted
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context

_MANY_PARTS = 10


def use_taxa(ui: Context) -> Block | None:
    """Offers the columns that the taxonomy knows, which tells them from the samples' metadata."""
    app = ui.app
    if app.spec.compositions[app.edited].parts or len(taxa := _free_taxa(ui, _ranks(ui))) < 2:
        return None
    changes = app.spec.for_composition(app.edited, {"parts": taxa})
    label = f"Use the {len(taxa):,} taxa as parts"
    return blocks.button(label, lambda: app.update(**changes), primary=True)


def fewer_parts(ui: Context) -> Blocks:
    """A form that groups the composition's columns anew. Few parts need none."""
    ranks = _ranks(ui)
    columns = ui.app.spec.compositions[ui.app.edited].sources or _free_taxa(ui, ranks)
    if len(columns) < (_MANY_PARTS if ranks is None else 3):
        return []
    levels = {} if ranks is None else {name: name.capitalize() for name in ranks.columns}
    rank, percent = ui.option("rank", None, among=[None, *levels]), ui.option("prevalence", 0)

    def regroup() -> None:
        groups = grouped(ui.app.data, columns, ranks, rank.value, percent.value / 100)
        ui.app.update(**_changes(ui, groups, ranks if rank.value else None))

    form = [
        blocks.select("Merge up to", rank, {None: "No rank"} | levels) if levels else None,
        _lookup_button(ui) if taxonomy_of(ui.app.data) is None else None,
        blocks.number("Sum those in under this % of rows", percent, 0, 100, 5),
        blocks.button(f"Regroup the {counted(len(columns), 'column')}", regroup, primary=True),
    ]
    return [blocks.details("By rank, or rare parts", [blocks.stack(*form)])]


def _ranks(ui: Context) -> pd.DataFrame | None:
    """From the builder's lookup table if that knows these columns, and else from the data."""
    table, builder = ui.app.data, getattr(ui.app, "builder", None)

    def read() -> pd.DataFrame | None:
        if builder is not None and builder.lookup is not None:
            with suppress(CodaError):
                return lookup_ranks(
                    as_lookup(builder.lookup), tuple(table.columns), skip_absent=True
                )
        return taxonomy_of(table)

    return ui.cached("ranks", (id(table), id(builder and builder.lookup)), read)


def _lookup_button(ui: Context) -> Block | None:
    if (builder := getattr(ui.app, "builder", None)) is None:
        return None

    def receive(name: str, content: bytes) -> None:
        lookup = read_upload(name, content)
        lookup_ranks(lookup, tuple(ui.app.data.columns), skip_absent=True)  # refuses a stranger
        builder.lookup = lookup
        ui.app.redraw()

    return blocks.upload("Add a taxonomy file…", receive, ",".join(SUFFIXES))


def _free_taxa(ui: Context, ranks: pd.DataFrame | None) -> tuple[str, ...]:
    taken, kinds = set(ui.app.spec.columns), ui.app.column_kinds()
    known = taxa_of(ui.app.data) if ranks is None else ranks.index
    return tuple(name for name in known if kinds.get(name) == "number" and name not in taken)


def _changes(ui: Context, groups: Groups, ranks: pd.DataFrame | None) -> dict[str, Any]:
    """With `ranks`, the new parts are partitioned by them."""
    spec, edited = ui.app.spec, ui.app.edited
    columns = {name for members in groups.values() for name in members}
    others = {part: each for part, each in spec.merge.items() if columns.isdisjoint(each)}
    if clashes := sorted(others.keys() & groups.keys() & set(spec.all_parts)):
        groups = {f"{k} ({edited})" if k in clashes else k: v for k, v in groups.items()}
    merge = {part: members for part, members in groups.items() if members != (part,)}
    changes: dict[str, Any] = {"parts": tuple(groups), "merge": others | merge}
    if ranks is not None:
        changes["sbp"] = SBP.from_hierarchy(ranks_of_parts(ranks, groups, merge), groups)
    if isinstance(total := spec.compositions[edited].total, tuple) and set(total) - groups.keys():
        changes["total"] = "auto"
    return spec.for_composition(edited, changes)
