"""The Data tab's Table 1, and its zero pattern."""

from ...charts.zeros import zero_pattern_plot
from ...diagnose.centres import GroupCentres
from ...diagnose.zeros import imputed_shares, zero_pattern
from ...export.table_one import answer_text, table_one
from ...table import Column, Style, Table
from ...text import counted, percent
from .. import blocks
from ..blocks import Block, Blocks
from ..context import DataContext
from .prepare import detection_limits, zero_method


def centres(ui: DataContext, by: str | None) -> Blocks:
    """Of every composition, as a paper prints them. The tests leave its notes for the top."""
    described = ui.result.unfocused()
    table = table_one(described, by)
    groups = [GroupCentres.of(each, by) for each in described.each_composition() if by]
    notes = table.notes[: len(table.notes) - len(groups)]
    return [
        *(_verdict(ui, each) for each in groups),
        blocks.text(table.caption, "strong"),
        blocks.table(table),
        blocks.text(" ".join(notes), "muted") if notes else None,
    ]


def _verdict(ui: DataContext, groups: GroupCentres) -> Block:
    if (doubt := groups.verdict.doubt) is None:
        return blocks.note(answer_text(groups))
    remedies = [ui.app.spec.remedy_for(groups.described.focus, x) for x in doubt.remedies]
    return blocks.note(answer_text(groups), *ui.remedies(remedies), tone="caution")


def zeros(ui: DataContext, by: str | None) -> Blocks:
    described = ui.result
    pattern = zero_pattern(described)
    plot = ui.cached("plot", (pattern, ui.names), lambda: zero_pattern_plot(pattern, ui.names))
    return [
        blocks.chart(plot, max_height=320),
        blocks.text(
            f"{pattern.holed_rows:,} of {counted(pattern.rows, 'row')} had a zero.", "muted"
        ),
        blocks.row(*zero_method(ui), *detection_limits(ui)),
        *(_zeros_by_group(ui, GroupCentres.of(described, by)) if by else ()),
    ]


def _zeros_by_group(ui: DataContext, groups: GroupCentres) -> Blocks:
    if not (shares := imputed_shares(groups)):
        return [blocks.text("Replace the zeros to see which groups have them.", "muted")]
    style = Style(lambda share: percent(share) if share else "none", "0.0%")
    columns = [
        Column(str(level), [each[place] for each in shares.values()], style)
        for place, level in enumerate(groups.levels)
    ]
    caption = f"Share of rows with a zero, by {ui.names(groups.marker.name)}"
    table = Table(caption, [Column("Part", ui.names.each(shares)), *columns])
    return [blocks.heading(caption), blocks.table(table)]
