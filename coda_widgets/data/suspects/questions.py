"""Leaving out what is certainly not data, and asking about what may not be."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, Mask
from ...errors import CodaError, Remedy
from ...spec import RowSpec
from ...text import capitalised, counted, exact, listing
from ..accounting import RowFilter
from ..exclusions import position_mask
from .codes import find_codes
from .headings import find_headings
from .labels import is_total_word
from .search import Summary
from .summaries import find_summaries, reason_for

_MOST_IN_A_CALL = 12


class SuspectError(CodaError):
    """Some rows or values may not be data. Each of the `remedies` is an answer."""


def settle_suspects(
    table: pd.DataFrame,
    amounts: Mapping[str, Floats],
    others: Mapping[str, Any],
    rows: RowFilter,
    spec: RowSpec,
) -> list[str]:
    """Leave out certain summaries, and raise a question about the first doubt. Return notes.

    `amounts` are the columns behind the parts, and `others` the rest of the model's.
    """
    if not rows.kept.any():
        return []
    real = position_mask(len(table), spec, "real_rows")
    numeric = {name: each for name, each in others.items() if isinstance(each, np.ndarray)}
    columns = list(amounts.values()), list(numeric.values())
    if doubted := leave_out_summaries(table, *columns, rows, spec):
        raise _about_summaries(doubted, rows, spec)
    headings = find_headings(table, *columns, rows.kept)
    if headings := {row: kind for row, kind in headings.items() if not real[row]}:
        kinds = listing(dict.fromkeys(headings.values()), quote=False, last="or")
        shown = [exact(column[min(headings)]) for column in amounts.values()]
        evidence = f"like {kinds} ({listing(shown, most=4, quote=False)}), not like the other rows"
        raise _about_rows(sorted(headings), evidence, rows, spec)
    _ask_about_codes(amounts, numeric, rows, spec)
    return _kept_despite_name(table, rows, real)


def leave_out_summaries(
    table: pd.DataFrame,
    amounts: list[Floats],
    others: list[Floats],
    rows: RowFilter,
    spec: RowSpec,
) -> list[Summary]:
    """Leave out the rows that are certainly summaries, and return those that may be."""
    found = find_summaries(table, amounts, others, spec.real_rows)
    found = [each for each in found if rows.kept[each.row]]
    if positions := [each.row for each in found if each.certain]:
        certain = np.isin(np.arange(len(table)), positions)
        rows.leave_out(certain, f"{reason_for(len(positions))} ({rows.all_names[certain]})")
    return [each for each in found if not each.certain]


def _about_summaries(doubted: list[Summary], rows: RowFilter, spec: RowSpec) -> SuspectError:
    first = doubted[0]
    if len(doubted) > 1 and first.kind not in ("towering", "trailing"):
        evidence = "like sums, means or other summaries of other rows"
    else:
        others = counted(first.count, "other row")
        evidence = {
            "towering": "like a total: far larger than any other row, in every part",
            "trailing": "like a footer: the rows above are already summed up",
            "mean": f"like a summary: its numbers are the means of {others}",
            "statistic": f"like a summary: its numbers are a statistic of {others}",
        }.get(first.kind, f"like a total: its numbers are the sums of {others}")
    return _about_rows(sorted(each.row for each in doubted), evidence, rows, spec)


def _about_rows(
    positions: list[int], evidence: str, rows: RowFilter, spec: RowSpec
) -> SuspectError:
    names, one = str(rows.all_names[np.array(positions)]), len(positions) == 1
    exclude, real = (*spec.exclude, *positions), (*spec.real_rows, *positions)
    subject = capitalised(names) if names.startswith("row") else names
    verb, question = ("looks", "Is it data?") if one else ("look", "Are they data?")
    return SuspectError(
        f"{subject} {verb} {evidence}. {question}",
        [
            Remedy("Leave it out" if one else "Leave them out", {"exclude": exclude}),
            Remedy(
                "It is real: keep it" if one else "They are real: keep them", {"real_rows": real}
            ),
        ],
        in_python=_either(exclude, real),
    )


def _either(exclude: tuple[int, ...], real: tuple[int, ...]) -> str:
    if max(len(exclude), len(real)) > _MOST_IN_A_CALL:
        return (
            "Pass exclude= if not, or real_rows= if so: this error's `remedies` hold the positions."
        )
    return f"Pass exclude={sorted(exclude)} if not, or real_rows={sorted(real)} if so."


def _ask_about_codes(
    amounts: Mapping[str, Floats], others: Mapping[str, Floats], rows: RowFilter, spec: RowSpec
) -> None:
    columns, found = {**amounts, **others}, {}
    for name, values in columns.items():
        if spec.missing_codes.get(name) != ():
            # A negative part is refused in any case, with the offer to treat it as missing.
            codes = find_codes(values, rows.kept, (1,) if name in amounts else (1, -1))
            if codes := [code for code in codes if code not in spec.real_values.get(name, ())]:
                found[name] = codes
    if not found:
        return
    places = [
        f"'{name}' is {listing(list(map(exact, codes)), quote=False, last='or')} in "
        f"{rows.all_names[np.isin(columns[name], codes) & rows.kept]}"
        for name, codes in found.items()
    ]
    missing = spec.replace(missing_codes=extended(spec.missing_codes, found)).missing_codes
    if found.keys().isdisjoint(spec.missing_codes):
        real = {"missing_codes": {**spec.missing_codes, **dict.fromkeys(found, ())}}
    else:
        real = {"real_values": extended(spec.real_values, found)}
    [(argument, if_real)] = real.items()
    distinct = sorted({code for codes in found.values() for code in codes})
    raise SuspectError(
        f"{listing(places, most=3, quote=False)}, far from all other values. Does that stand for "
        "a missing value?",
        [
            Remedy(
                f"Treat {listing(list(map(exact, distinct)), most=3, quote=False)} as missing",
                {"missing_codes": missing},
            ),
            Remedy("The values are real", real),
        ],
        in_python=f"Pass missing_codes={literal(missing)} if so, "
        f"or {argument}={literal(if_real)} if not.",
    )


def extended(known: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """Values by column, with some more."""
    return {**known, **{name: (*known.get(name, ()), *values) for name, values in more.items()}}


def literal(by_column: Mapping[str, Any]) -> str:
    """Values by column, as they are written in a call."""
    return repr({name: list(values) for name, values in by_column.items()})


def _kept_despite_name(table: pd.DataFrame, rows: RowFilter, real: Mask) -> list[str]:
    last = len(table) - 1
    is_named = is_total_word(table.index[last]) or is_total_word(
        table[table.columns[0]].array[last]
    )
    if not is_named or not rows.kept[last] or real[last]:
        return []
    name = rows.all_names[last]
    return [f"The last row, {name}, is named like a total but is no sum of others, so it is kept."]
