"""Users' text, written so that each format reads it as text."""

import keyword
import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?\d+\.?\d*")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$^@]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)")
_R_WORDS = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "offset"}
_R_CONSTANTS = re.compile(r"TRUE|FALSE|NULL|Inf|NaN|NA(_.*)?")


def one_line(text: object) -> str:
    """Text without line breaks or control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())


def spreadsheet_text(text: str) -> str:
    """A CSV cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def markdown_text(text: str) -> str:
    """Text for one line or table cell."""
    plain = re.sub(r"&(?=#?\w+;)", "&amp;", one_line(text))
    return _MARKDOWN.sub(r"\\\g<0>", re.sub(r"<(?! )", "&lt;", plain))


def python_literal(value: Any) -> str:
    """A string, number or list of them."""
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, Iterable):
        return f"[{', '.join(map(python_literal, value))}]"
    return repr(value)


def r_literal(value: Any) -> str:
    """A string, number or vector of them."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return python_literal(value)
    items = [r_literal(item) for item in value]
    return items[0] if len(items) == 1 else f"c({', '.join(items)})"


def is_r_name(name: str) -> bool:
    """Whether R takes this as a variable's name without quotes, in any locale."""
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", name)
    return bool(plain) and name not in _R_WORDS and not _R_CONSTANTS.fullmatch(name)


def variable_names(names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """For each name, a distinct one that is a plain variable in both R and Python."""
    used, found = set(taken), {}
    for name in dict.fromkeys(names):
        unaccented = normalize("NFKD", name).encode("ascii", "ignore").decode()
        plain = re.sub(r"\W+", "_", unaccented).strip("_")
        if not is_r_name(plain) or keyword.iskeyword(plain):
            plain = f"x_{plain}"
        while plain in used:
            plain += "_"
        used.add(plain)
        found[name] = plain
    return found


def _quoted(text: str) -> str:
    """A string that Python and R read alike."""
    return '"' + "".join(map(_character, text)) + '"'


def _character(c: str) -> str:
    if c in '"\\':
        return "\\" + c
    if c.isprintable():
        return c
    return {"\n": "\\n", "\t": "\\t"}.get(c) or f"\\U{ord(c):08x}"
