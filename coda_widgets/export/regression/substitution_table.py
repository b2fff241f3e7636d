"""The substitution table: sources down the side and targets across, an amount at a time."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...design.terms import in_scope
from ...interpret.outcome import Outcome
from ...interpret.scenarios import COLUMNS
from ...interpret.start import Start
from ...interpret.substitutions import amounts_or_usual, chosen_parts, every_move
from ...models.regression import Regression
from ...table import AS_GIVEN, ESTIMATE, P_VALUE, Column, Layout, Style, Table, laid_out
from ...text import exact, level_text, of_composition
from .effect_cells import MARKS, MARKS_NOTE, effect_unit, start_note, with_intervals

MOST_ACROSS = 6  # parts; more are listed pair by pair
_LETTERS_ACROSS = 120
_AMOUNT = Style(exact)


def substitution_table(
    result: Regression, amounts: Any = None, parts: Any = None, start: Any = None, level: Any = None
) -> Table:
    """From the centre, a moderator's groups follow one another; so do between and within."""
    frames, starts = [], []
    groups = result.each_group() if start is None else [result]
    for group in (scoped for each in groups for scoped in each.each_scope()):
        for each, own in chosen_parts(group, parts):
            moved = amounts_or_usual(each, amounts)
            origin = Start.of(each, start)
            frame = every_move(Outcome.of(each, level), origin, own, moved)
            frames.append(frame.assign(where=_where(origin), composition=each.focus))
            starts.append(start_note(origin))
    return _laid_out(Outcome.of(result, level), pd.concat(frames, ignore_index=True), starts)


def _where(start: Start) -> str:
    return in_scope(start.group_label, start.result.scope).removeprefix(", ")


def _laid_out(outcome: Outcome, moves: pd.DataFrame, starts: Sequence[str]) -> Table:
    result, (factor, title) = outcome.result, effect_unit(outcome)
    names, level = result.names, level_text(result.spec.confidence)
    amount = names.in_unit_of("Amount", *moves["source"].unique())
    units = moves["source"].map(names.unit).replace("", None).groupby(moves["composition"])
    moves[COLUMNS] *= factor
    is_possible = moves["estimate"].notna()
    is_beyond = moves["outside"] & is_possible
    moves = moves.assign(
        source=names.each(moves["source"]),
        target=names.each(moves["target"]),
        outside=is_beyond.map({True: "yes", False: ""}),
        cell=pd.Series(with_intervals(moves[COLUMNS], bool(outcome.ratio)))
        + moves["verdict"].map(lambda verdict: MARKS.get(verdict, ""))
        + is_beyond.map({True: "†", False: ""}),
    )
    move: Layout = {
        "where": ("Where", None),
        "source": ("From", None),
        "target": ("To", None),
        "amount": (amount, _AMOUNT),
    }
    numbers: Layout = {
        "estimate": (title, ESTIMATE),
        "ci_low": (f"Lower {level}", ESTIMATE),
        "ci_high": (f"Upper {level}", ESTIMATE),
        "p_value": ("p-value", P_VALUE),
        "verdict": ("Clear effect?", None),
        "outside": ("Beyond the data", None),
    }
    targets = moves["target"].unique()
    fits_across = len(targets) <= MOST_ACROSS and sum(map(len, targets)) <= _LETTERS_ACROSS
    if fits_across and moves["composition"].nunique() == 1:
        page = _across(moves, amount)
    else:
        page = laid_out(dict(moves), {**move, "cell": (f"Effect ({level} interval)", AS_GIVEN)})
    notes = [*dict.fromkeys(starts), MARKS_NOTE]
    if units.nunique().max() > 1:
        notes.insert(0, "Caution: these parts have different units, so a move may mean nothing.")
    if is_beyond.any():
        notes.append("† An extrapolation: no row of the data is like this.")
    if not is_possible.all():
        notes.append("A move that would use up a part is left blank.")
    notes.append(
        "Each interval is for one move chosen beforehand. These are associations between rows, "
        "not proof of cause."
    )
    owners = moves["composition"].unique()
    between = f"parts{of_composition(owners[0])}" if len(owners) == 1 else "parts"
    caption = (
        f"Substitutions. {title}, with {level} intervals, as an amount moves between {between}."
    )
    columns = laid_out(dict(moves), {**move, **numbers})
    return Table(caption, columns, notes, "substitutions", page)


def _across(moves: pd.DataFrame, amount: str) -> list[Column]:
    parts = moves["source"].unique().tolist()
    cells = moves.set_index(["where", "amount", "source", "target"])["cell"].to_dict()
    lines = [
        (where, moved, source)
        for where in moves["where"].unique()
        for moved in moves["amount"].unique()
        for source in parts
    ]
    wheres, amounts, sources = zip(*lines, strict=True)
    return [
        *([Column("Where", wheres)] if any(wheres) else []),
        Column(amount, list(map(exact, amounts))),
        Column("From", sources),
        *(
            Column(f"To {part}", [cells.get((*line, part), "–") for line in lines], AS_GIVEN)
            for part in parts
        ),
    ]
