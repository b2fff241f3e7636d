"""What we say about zeros: the refusal with its remedies, and the notes on a replacement."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints, Mask
from ...errors import Caution, CodaError, Remedy
from ...spec import CompositionSpec
from ...text import counted, listing
from ..parts import merged_parts, without_parts
from ..row_names import RowNames
from .pattern import ZeroPattern, looks_like_counts
from .replacement import Replacement, replacing_with

# The key in `DataFrame.attrs` under which `replace_zeros` records each part's method.
REPLACED = "replaced_zeros"
_PARTS_WITH_ROWS = 3
_LIST_CHARACTERS = 200


class ZerosError(CodaError):
    """The parts have zeros, and nobody has said what to do with them. See `pattern`."""

    pattern: ZeroPattern


def zeros_error(
    amounts: Floats,
    names: RowNames,
    spec: CompositionSpec,
    *,
    new: bool = False,
    are_reads: bool = False,
) -> ZerosError:
    """The refusal of zeros in the rows to fit, or in `new` rows to predict for."""
    zero = amounts == 0
    pattern = ZeroPattern.of(zero, spec.parts)
    message = f"Log-ratios need positive parts, but {_where(zero, names, pattern)}."
    if (empty := zero.all(axis=1)).any():
        message += f" Every part is zero in {names[empty]}."
    if new:
        error = ZerosError(f"{message} To predict for such rows, fit with zeros='censored'.")
    else:
        error = ZerosError(
            message,
            _remedies(amounts, pattern, spec, are_reads),
            in_python="Replace the zeros (zeros='censored', 'multiplicative' or 'lrem'; 'gbm' or "
            "'czm' for counts), merge parts (merge=), leave out those parts, or drop the rows "
            "(zeros='drop').",
        )
    error.pattern = pattern
    return error


def _where(zero: Mask, names: RowNames, pattern: ZeroPattern) -> str:
    """The zeros of each part: with their rows if the parts are few, and else the worst first."""
    parts, counts = pattern.parts, pattern.counts
    holed = np.flatnonzero(counts).tolist()
    if len(holed) <= _PARTS_WITH_ROWS:
        each = [
            f"'{parts[i]}' has {counted(counts[i], 'zero')} ({names[zero[:, i]]})" for i in holed
        ]
        return listing(each, quote=False)
    each = [f"'{parts[i]}' ({counts[i]:,})" for i in sorted(holed, key=lambda i: -counts[i])]
    return f"{len(holed)} of them have {counts.sum():,} zeros: {_as_many_as_fit(each)}"


def _as_many_as_fit(items: list[str]) -> str:
    fitting = np.cumsum([len(item) + 2 for item in items]) <= _LIST_CHARACTERS
    return listing(items, most=max(int(fitting.sum()), 1), quote=False)


def replacement_advice(
    replacement: Replacement,
    imputed: Mapping[str, Ints],
    rows: int,
    spec: CompositionSpec,
    notes: list[str],
    cautions: list[Caution],
) -> None:
    """Add what a reader should know about a replacement to `notes` and `cautions`."""
    if replacement.assumed:
        limits = dict(zip(spec.parts, replacement.limits.tolist(), strict=True))
        assumed = [f"'{part}' ({limits[part]:.6g})" for part in replacement.assumed]
        notes.append(
            f"The smallest value on record stands for the detection limit of "
            f"{_as_many_as_fit(assumed)}."
        )
    if imputed and replacement.method == "lrem":
        notes.append(
            "'lrem' gives the values of R's zCompositions, which depend on the parts' units. "
            "Those of zeros='censored' do not."
        )
    if mostly := [part for part, cells in imputed.items() if 2 * len(cells) > rows]:
        text = (
            f"Most values of {listing(mostly, most=4)} are imputed, so estimates that involve "
            f"{'it' if len(mostly) == 1 else 'them'} rest on the replacement."
        )
        can_drop = len(spec.parts) - len(mostly) > 1
        cautions.append(Caution(text, (without_parts(spec, mostly),) * can_drop))


def earlier_replacement(table: pd.DataFrame, spec: CompositionSpec, notes: list[str]) -> str | None:
    """The method with which `replace_zeros` has already filled some of these parts, if any."""
    methods = table.attrs.get(REPLACED, {})
    if not (filled := [name for name in spec.sources if name in methods]):
        return None
    notes.append(f"Zeros in {listing(filled)} were replaced beforehand ({methods[filled[0]]}).")
    return methods[filled[0]]


def _remedies(
    amounts: Floats, pattern: ZeroPattern, spec: CompositionSpec, are_reads: bool
) -> list[Remedy]:
    """Reads have no detection limit, and taxa that merely have zeros make no group."""
    holed = [part for part, count in zip(spec.parts, pattern.counts, strict=True) if count]
    methods = (
        ["censored", "multiplicative"] if len(amounts) > len(spec.parts) else ["multiplicative"]
    )
    if looks_like_counts(amounts):
        methods = ["gbm", "czm"] if are_reads else [*methods, "gbm", "czm"]
    remedies = [Remedy(replacing_with(method), {"zeros": method}) for method in methods]
    if not are_reads and (group := _group_without_zeros(amounts, pattern)):
        remedies.append(merged_parts(spec, [spec.parts[i] for i in group]))
    if len(spec.parts) - len(holed) > 1:
        remedies.append(without_parts(spec, holed))
    if pattern.rows - pattern.holed_rows > len(spec.parts):
        remedies.append(Remedy(f"Drop {counted(pattern.holed_rows, 'row')}", {"zeros": "drop"}))
    return remedies


def _group_without_zeros(amounts: Floats, pattern: ZeroPattern) -> list[int]:
    """The parts with zeros, and the smallest other part too if their sum would still have any."""
    group = np.flatnonzero(pattern.counts).tolist()
    if pattern.combinations[:, group].all(axis=1).any():
        group.insert(0, int(np.where(pattern.counts, np.inf, amounts.sum(axis=0)).argmin()))
    return group if len(group) < len(pattern.parts) else []
