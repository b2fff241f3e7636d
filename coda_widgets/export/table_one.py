"""A paper's Table 1: each part's geometric mean and share, by group."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, spread_out
from ..diagnose.centres import GroupCentres
from ..diagnose.description import Description
from ..geometry.simplex import shares_of
from ..geometry.totals import log_sum
from ..interpret.evidence import doubt_text, evidence_text
from ..models.described import DescribedSample
from ..table import AS_GIVEN, Column, Table, digits
from ..text import counted, number, of_composition, percent

ALL = "All"
_WHOLES_THAT_SHARES_SHOW = (1, 100)
_METHODS = {
    "Welch–Hotelling": "Hotelling's test on the balances",
    "Welch–Box": "a test of the Aitchison distance between the centres",
}


@dataclass(frozen=True, eq=False)
class _Block:
    """Some rows of the table, with a column for all rows and then one for each group."""

    labels: list[str]
    means: Floats
    shares: Floats

    @classmethod
    def of(cls, described: DescribedSample, by: str | None) -> list[Self]:
        """The geometric means; for closed rows, such as a day's minutes, also made to add up."""
        logs = Description.of(described).mean_logs[None]
        if by is not None:
            logs = np.vstack([logs, GroupCentres.of(described, by).mean_logs])
        names, parts, shares = described.names, described.parts, shares_of(logs).T
        prefix = f"{described.focus}: " if described.focus else ""
        blocks = [cls([prefix + names.titled(part) for part in parts], np.exp(logs).T, shares)]
        if whole := _whole(described):
            labels = [f"{prefix}{names(part)}, of {whole:,g}" for part in parts]
            blocks.append(cls(labels, whole * shares, np.full(shares.shape, np.nan)))
        return blocks


def _whole(described: DescribedSample) -> float | None:
    composition = described.composition
    if not (composition.closed or composition.nearly_closed):
        return None
    whole = float(
        f"{np.exp(np.median(log_sum(composition.log_parts[spread_out(described.n)]))):.4g}"
    )
    return None if np.isclose(whole, _WHOLES_THAT_SHARES_SHOW, rtol=0.02).any() else whole


def table_one(described: DescribedSample, by: str | None) -> Table:
    """Of the composition in focus, or else of each."""
    each = described.each_composition()
    blocks = [block for one in each for block in _Block.of(one, by)]
    parts = Column("Part", [label for block in blocks for label in block.labels])
    means, shares = (
        np.vstack([getattr(x, name) for x in blocks]).T for name in ("means", "shares")
    )
    columns, page_columns = [parts], [parts]
    for heading, own_means, own_shares in zip(_headings(each[0], by), means, shares, strict=True):
        columns += [
            Column(f"{heading}: geometric mean", own_means.tolist(), digits(3)),
            Column(f"{heading}: share", own_shares.tolist(), digits(3)),
        ]
        page_columns.append(Column(heading, list(map(_cell, own_means, own_shares)), AS_GIVEN))
    caption = "Geometric means (and their shares)"
    notes = _notes(described, by, rescaled=len(blocks) > len(each))
    if by is not None:
        caption += f" by {described.names.titled(by)}"
        notes += [described.names.in_message(answer_text(GroupCentres.of(one, by))) for one in each]
    return Table(f"{caption}.", columns, notes, "table1", page_columns)


def _cell(mean: float, share: float) -> str:
    return number(mean) if np.isnan(share) else f"{number(mean)} ({percent(share)})"


def _headings(described: DescribedSample, by: str | None) -> list[str]:
    groups = [(ALL, described.sample.observations)]
    if by is not None:
        centres = GroupCentres.of(described, by)
        groups += zip(centres.levels, centres.counts.tolist(), strict=True)
    return [f"{level} (n = {count:,})" for level, count in groups]


def _notes(described: DescribedSample, by: str | None, rescaled: bool) -> list[str]:
    names, notes = described.names, []
    if rescaled:
        notes.append("In the rows “of” a whole, the geometric means are rescaled to add up to it.")
    if described.spec.weights is not None:
        notes.append(f"Means are weighted by {names(described.spec.weights)}; n is not.")
    if by is None:
        return notes
    centres = GroupCentres.of(described.each_composition()[0], by)
    if centres.marker.is_number:
        notes.append(f"The groups are cut at the quartiles of {names(by)}.")
    if centres.ungrouped:
        notes.append(f"In “{ALL}” only: {counted(centres.ungrouped, 'row')} without {names(by)}.")
    return notes


def answer(centres: GroupCentres) -> dict[str, str]:
    """The `question` whether the centres differ, its `answer` and the `evidence`."""
    described, test, verdict = centres.described, centres.test, centres.verdict
    whose = of_composition(described.focus)
    sentences = []
    if test is not None:
        row = test._asdict()
        found = doubt_text(row, verdict.doubt) if verdict.doubt else f"{evidence_text(row, True)}."
        clustered = ", and for clusters" if centres.unit == "cluster" else ""
        sentences = [found, f"By {_METHODS[test.kind]}, allowing for unequal spreads{clustered}."]
    return {
        "question": f"Do the shares{whose} differ between the groups?",
        "answer": verdict.answer,
        "evidence": " ".join(filter(None, [*sentences, centres.remark])),
    }


def answer_text(centres: GroupCentres) -> str:
    return "{question} {answer}. {evidence}".format(**answer(centres))
