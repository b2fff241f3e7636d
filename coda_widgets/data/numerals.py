"""Numbers as people write them: `1.234,5`, `1 200`, `−3`, `12%`, `€5`, `<0.05`, `8:30`, `n/a`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import isnan

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats, Mask
from .cell_bytes import CellBytes

# `#DIV/0!` and `#N/A` in any language, and LibreOffice's `Err:502`.
SPREADSHEET_ERROR = r"#\S+[!?]|#n/?[a-z]|err:\d+"
# Marks, `not …` abbreviated as in `n/a` and `n.s.`, and what programs write.
_MISSING = re.compile(
    rf"[-–—.…:?]{{0,3}}|n[./][a-ce-z]\.?|na|<na>|nan|null|none|missing|{SPREADSHEET_ERROR}"
)
_NOT_DETECTED = re.compile(r"(<=?|≤)\s*([a-z]\.?){2,4}|bdl|b\.d\.l\.?|n\.?d\.?|not detected")
_DURATION = re.compile(r"(?:(\d+) days?,? )?(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?")
_FEW = 30
_SWAPPED_MARKS = bytes.maketrans(b",.", b".,")
_SIGNS = str.maketrans("−–－．，", "---.,")
_UNIT = re.compile(r"[%‰$€£¥₹]")
_GROUP_GAP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Numerals:
    """What each of some texts says."""

    values: Floats  # NaN where missing or spoiled; the limit, if given, where `below`
    below: Mask  # a laboratory's "less than the detection limit"
    spoiled: Mask  # neither a number nor missing
    ambiguous: Mask  # `1,234`, with nothing to tell a decimal comma from a thousands separator
    decimal: str | None  # the decimal mark, if these texts prove it
    durations: bool  # whether some are hours:minutes, given here in minutes


def is_missing(text: str) -> bool:
    """Whether a text stands for no value, where a number is expected."""
    return _MISSING.fullmatch(text.strip().lower()) is not None


def is_numeral(text: str) -> bool:
    """Whether a text is a number under either decimal mark, or a value below a limit."""
    if text.replace(",", ".").replace(".", "", 1).isdecimal():
        return True
    by_point, by_comma, below, _ = _read_one(text)
    return below or not (isnan(by_point) and isnan(by_comma))


def read_numerals(texts: Sequence[str], decimal: str | None = None) -> Numerals:
    """Read one column's texts under one convention. `decimal` settles what they leave open."""
    size = len(texts)
    by_point, by_comma = np.full(size, np.nan), np.full(size, np.nan)
    below, wordless = np.zeros(size, bool), np.zeros(size, bool)
    units = np.full(size, "", object)
    for i in _read_plain(texts, by_point, by_comma):
        by_point[i], by_comma[i], below[i], unit = _read_one(texts[i])
        wordless[i], units[i] = unit is None, unit or ""

    for_point = np.count_nonzero(np.isnan(by_comma) & ~np.isnan(by_point))
    for_comma = np.count_nonzero(np.isnan(by_point) & ~np.isnan(by_comma))
    proven = None if for_point == for_comma == 0 else "," if for_comma > for_point else "."
    values = by_comma if (proven or decimal) == "," else by_point
    ambiguous = np.zeros(size, bool) if proven or decimal else np.abs(by_point) > np.abs(by_comma)
    values[_odd_units(units, values)] = np.nan
    spoiled = np.isnan(values) & ~wordless
    return Numerals(
        values, below & ~spoiled, spoiled, ambiguous, proven, bool((units == ":").any())
    )


def plain_numbers(text: pa.StringArray) -> np.ndarray | None:
    """A whole column at once, if all its cells are null or bare numerals with a decimal point."""
    for kind in (pa.int64(), pa.float64()):
        try:
            text.slice(0, _FEW).cast(kind)  # failing is slow, so fail early
            numbers = text.cast(kind)
        except pa.ArrowInvalid:
            continue
        # Arrow takes `0x1F` for an integer.
        is_hexadecimal = kind == pa.int64() and any(map(CellBytes(text).has, "xX"))
        return None if is_hexadecimal else numbers.to_numpy(zero_copy_only=False, writable=True)
    return None


def swap_marks(text: pa.StringArray) -> pa.StringArray:
    """`1.234,5` as `1,234.5`."""
    return CellBytes(text).translated(_SWAPPED_MARKS)


def _read_one(text: str) -> tuple[float, float, bool, str | None]:
    """The value by either decimal mark, whether it is a limit, and its unit; None if no value."""
    text = text.strip().lower()
    if _MISSING.fullmatch(text):
        return np.nan, np.nan, False, None
    if _NOT_DETECTED.fullmatch(text):
        return np.nan, np.nan, True, None
    if clock := _DURATION.fullmatch(text):
        days, sign, hours, minutes, seconds = clock.groups("0")
        length: float = 60 * (24 * int(days) + int(hours)) + int(minutes)
        length += float(seconds.replace(",", ".")) / 60
        length = -length if sign else length
        return length, length, False, ":"
    bare = _bare(text.lstrip("<≤=") if text[0] in "<≤" else text)
    by_point, by_comma = _number(bare, ".", ","), _number(bare, ",", ".")
    below = text[0] in "<≤" and not (isnan(by_point) and isnan(by_comma))
    return by_point, by_comma, below, "".join(_UNIT.findall(text))


def _read_plain(texts: Sequence[str], by_point: Floats, by_comma: Floats) -> list[int]:
    """Fill in, all at once, the texts that are bare numerals. Return the positions of the rest."""
    if len(texts) < _FEW:
        return list(range(len(texts)))
    cells = pa.array(texts, pa.string())
    bare = r"^-?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$"
    plain = np.asarray(pc.match_substring_regex(cells, bare))
    cells = cells.filter(plain)
    values = np.asarray(pc.replace_substring(cells, ",", ".").cast(pa.float64()))
    # Where it is not the decimal mark, a mark can only set off thousands.
    grouped = np.asarray(pc.match_substring_regex(cells, r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"))
    thousands = np.full(len(cells), np.nan)
    thousands[grouped] = np.round(1000 * values[grouped])
    by_point[plain] = np.where(pc.match_substring(cells, ","), thousands, values)
    by_comma[plain] = np.where(pc.match_substring(cells, "."), thousands, values)
    return np.flatnonzero(~plain).tolist()


def _bare(text: str) -> str:
    text = _GROUP_GAP.sub("", _UNIT.sub("", text)).strip().translate(_SIGNS)
    # Accountants write a negative number in brackets, or with the sign last.
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1].strip()
    return "-" + text[:-1] if text.endswith("-") else text


@cache
def _pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
    digits = rf"(?:(?:{whole})(?:[{mark}]\d*)?|(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?)"
    return re.compile(rf"[+-]?(?:{digits}|inf|infinity)")


def _number(text: str, mark: str, group: str) -> float:
    if not _pattern(mark, group).fullmatch(text):
        return np.nan
    return float(text.replace(group, "").replace(mark, "."))


def _odd_units(units: np.ndarray, values: Floats) -> Mask:
    """Numbers in another unit than the rest: `12%` among plain numbers may mean 12 or 0.12."""
    sized = np.abs(values) > 0
    counts = Counter(units[sized].tolist())
    if len(counts) < 2 or (len(counts) == 2 and "" in counts and not {"%", "‰", ":"} & set(counts)):
        return np.zeros(len(units), bool)
    return sized & (units != counts.most_common(1)[0][0])
