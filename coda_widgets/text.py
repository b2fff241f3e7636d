"""Names, counts and numbers as people read them."""

import math
import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

import numpy as np

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400
_LEAST_SHOWN = 1e-9


def listing(items: Any, *, most: int = 6, quote: bool = True, last: str = "and") -> str:
    """Any sized collection as `'a', 'b' and 'c'`, cut to `… and 4 more` past `most` items."""
    if len(items) == most + 1:  # "1 more" would take the room of the item that it hides
        most += 1
    shown = [f"'{item}'" if quote else str(item) for item in islice(items, most)]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def uncapitalised(text: str) -> str:
    """With a small first letter, and any names within it left as they are."""
    return text[:1].lower() + text[1:]


def capitalised(text: str) -> str:
    """With a capital first letter, and any names within it left as they are."""
    return text[:1].upper() + text[1:]


def name_rows(labels: Any) -> str:
    """Rows by their index labels: `row 3`, `rows 3, 8 and 9`."""
    return f"{'row' if len(labels) == 1 else 'rows'} {listing(labels, most=5, quote=False)}"


def shortened(text: str, most: int) -> str:
    """At most `most` characters, ending in … if cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def did_you_mean(name: object, choices: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the closest choice; or nothing."""
    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(str(name).casefold(), folded, n=1)
    return f" Did you mean '{folded[close[0]]}'?" if close else ""


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits, without an exponent at everyday sizes."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(float(f"{value:.{digits - 1}e}"))))
    if -5 < magnitude < 9:
        return formatted(value, f",.{max(digits - 1 - magnitude, 0)}f")
    return formatted(value, f".{digits - 1}e")


def exact(value: float) -> str:
    """A number as a user would have typed it: `−9999`, `0.05`."""
    return formatted(value, ".10g")


def p_value(p: float) -> str:
    """`< 0.001` or `0.032`."""
    if math.isnan(p):
        return "–"
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_phrase(p: float) -> str:
    """`p < 0.001` or `p = 0.032`."""
    return f"p {'' if p < 0.001 else '= '}{p_value(p)}"


def xml_text(text: str) -> str:
    """With a visible sign, such as ␀, for each character that XML cannot hold."""

    def sign(found: re.Match[str]) -> str:
        return chr(_CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd"

    return _NOT_IN_XML.sub(sign, text)


def formatted(value: float, spec: str) -> str:
    """As `format` writes it, but with a true minus sign, and a dash for NaN."""
    return "–" if math.isnan(value) else format(value, spec).replace("-", "−")


def percent(share: float) -> str:
    """`12.5%`, with more decimals for a share too small to show, and no exponent."""
    if share >= 0.001:
        return f"{share:.1%}"
    if 0 < share < _LEAST_SHOWN:
        return f"< {_LEAST_SHOWN:.7%}"
    return f"{np.format_float_positional(100 * share, 2, fractional=False, trim='-')}%"


def level_text(confidence: float) -> str:
    """`95%`, or `99.9%`."""
    return f"{100 * confidence:g}%"


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= least)


def of_composition(name: str) -> str:
    """` of food`; or nothing for a lone composition, which has no name."""
    return f" of {name}" if name else ""
