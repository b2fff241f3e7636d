"""Numbers as people write them: `1.234,5`, `1 200`, `−3`, `12%`, `€5`, `<0.05`, `n/a`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Floats, Mask

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "missing"}
    | {"-", "--", "–", "—", ".", "..", "?"}
)
_FEW = 100
_NOT_DETECTED = re.compile(r"<\s*(lod|loq|dl|mdl|ld)|bdl|b\.d\.l\.?|n\.?d\.?|not detected")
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


def read_numerals(texts: Sequence[str], decimal: str | None = None) -> Numerals:
    """Read one column's texts under one convention. `decimal` settles what they leave open."""
    size = len(texts)
    by_point, by_comma = np.full(size, np.nan), np.full(size, np.nan)
    below, wordless = np.zeros(size, bool), np.zeros(size, bool)
    units = np.full(size, "", object)
    for i in _read_plain(texts, by_point, by_comma):
        text = texts[i].strip().lower()
        if text in MISSING:
            wordless[i] = True
        elif _NOT_DETECTED.fullmatch(text):
            wordless[i] = below[i] = True
        else:
            below[i] = text[0] in "<≤"
            units[i] = "".join(_UNIT.findall(text))
            text = _bare(text.lstrip("<≤=") if below[i] else text)
            by_point[i], by_comma[i] = _number(text, ".", ","), _number(text, ",", ".")

    for_point = np.count_nonzero(np.isnan(by_comma) & ~np.isnan(by_point))
    for_comma = np.count_nonzero(np.isnan(by_point) & ~np.isnan(by_comma))
    proven = None if for_point == for_comma == 0 else "," if for_comma > for_point else "."
    values = by_comma if (proven or decimal) == "," else by_point
    ambiguous = np.zeros(size, bool) if proven or decimal else np.abs(by_point) > np.abs(by_comma)
    values[_odd_units(units, values)] = np.nan
    spoiled = np.isnan(values) & ~wordless
    return Numerals(values, below & ~spoiled, spoiled, ambiguous, proven)


def _read_plain(texts: Sequence[str], by_point: Floats, by_comma: Floats) -> list[int]:
    """Fill in, all at once, the texts that are bare numerals. Return the positions of the rest."""
    if len(texts) < _FEW:
        return list(range(len(texts)))
    import pyarrow as pa
    import pyarrow.compute as pc

    cells = pa.array(texts, pa.string())
    bare = pc.match_substring_regex(cells, r"^-?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?$")
    grouped = pc.match_substring_regex(cells, r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$")
    plain = np.asarray(pc.and_not(bare, grouped))
    cells = cells.filter(plain)
    values = np.asarray(pc.replace_substring(cells, ",", ".").cast(pa.float64()))
    by_point[plain] = np.where(pc.match_substring(cells, ","), np.nan, values)
    by_comma[plain] = np.where(pc.match_substring(cells, "."), np.nan, values)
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
    if len(counts) < 2 or (len(counts) == 2 and "" in counts and not {"%", "‰"} & set(counts)):
        return np.zeros(len(units), bool)
    return sized & (units != counts.most_common(1)[0][0])
