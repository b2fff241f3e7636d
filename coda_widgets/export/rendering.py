"""The templates of scripts and of the report, and the filters that make text safe in them."""

import re
import textwrap
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import jinja2

from ..version import __version__
from .escaping import is_r_name, one_line, python_literal, r_literal

_WIDTH = 100
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|#.*|, (?! )|.')


def render(template: str, **context: Any) -> str:
    """A filled template. In HTML every value is escaped."""
    return _environment().get_template(f"{template}.j2").render(version=__version__, **context)


def render_code(template: str, **context: Any) -> str:
    """A filled script, with its long lines folded."""
    return "".join(f"{_folded(line)}\n" for line in render(template, **context).splitlines())


@cache
def with_blocks(template: str, blocks: str) -> jinja2.Template:
    """A script's template, with some of its blocks replaced."""
    # A template from a string has no suffix, and would be escaped as HTML.
    environment = _environment().overlay(autoescape=False)
    return environment.from_string(f'{{% extends "{template}.j2" %}}\n{blocks}')


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "py": python_literal,
        "r": r_literal,
        "r_column": lambda name: f"${name}" if is_r_name(name) else f"[[{r_literal(name)}]]",
        "line": one_line,
        "kinds": lambda value: [kind.__name__ for kind in type(value).__mro__],
    }
    return environment


def _folded(line: str) -> str:
    if len(line) <= _WIDTH:
        return line
    if line.startswith("# "):
        return textwrap.fill(line, _WIDTH, subsequent_indent="# ", break_long_words=False)
    if '"""' in line[:12]:
        return line
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    lines = [""]
    for piece in _pieces(_TOKEN.findall(line), _WIDTH - len(indent)):
        if lines[-1] and len(lines[-1] + piece) > _WIDTH:
            lines.append(indent)
        lines[-1] += piece
    return "\n".join(each.rstrip() for each in lines)


def _pieces(tokens: list[str], room: int) -> list[str]:
    """Code cut after its outermost commas, and after inner ones only where it is still too long."""
    depths = accumulate((token in "([{") - (token in ")]}") for token in tokens[:-1])
    commas = {i + 1: depth for i, depth in enumerate(depths) if tokens[i] == ", "}
    if not commas or sum(map(len, tokens)) <= room:
        return ["".join(tokens)]
    outermost = min(commas.values())
    cuts = [0, *(i for i, depth in commas.items() if depth == outermost), len(tokens)]
    return [piece for start, end in pairwise(cuts) for piece in _pieces(tokens[start:end], room)]
