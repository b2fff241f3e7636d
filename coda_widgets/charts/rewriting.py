"""Copies of an Altair chart in which some properties are replaced."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from inspect import signature
from typing import Any

import altair as alt

_EXPRESSIONS = ("expr", "filter", "calculate", "labelExpr", "test", "param")
# Strings, members such as `.span` and calls are matched whole, so that none is taken for a name.
_WORD = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\.?\w+\(?""")
_SCALE_NAME = re.compile(r"\b(?:scale|domain|range|bandwidth)\('")


def rewritten(node: Any, change: Callable[[str, Any], Any], key: str = "") -> Any:
    """`change` gets the name and value of every property, at any depth, but no row of data."""
    node = change(key, node)
    if isinstance(node, alt.InlineData):
        return node
    if isinstance(node, list):
        return [rewritten(each, change) for each in node]
    if isinstance(node, dict):
        return {name: rewritten(value, change, name) for name, value in node.items()}
    if isinstance(node, alt.SchemaBase):
        copy = node.copy(deep=False)
        for name, value in _properties(node).items():
            copy[name] = rewritten(value, change, name)
        return copy
    return node


def with_parameters_renamed(chart: Any, names: Mapping[str, str]) -> Any:
    """Both where they are declared and in every expression."""

    def rename(key: str, value: Any) -> Any:
        if isinstance(value, alt.VariableParameter) and value["name"] in names:
            value = value.copy(deep=False)
            value["name"] = names[value["name"]]
        elif key in _EXPRESSIONS and isinstance(value, str):
            value = _replaced(value, names)
        return value

    return rewritten(chart, rename) if names else chart


def as_panel(chart: Any, position: int) -> Any:
    """For a place in a concatenation, where `width`, `height` and `scale('x')` are not its own."""
    sizes = {}
    if isinstance(chart, alt.Chart | alt.LayerChart):
        sizes["height"] = "max(range('y')[0], range('y')[1])"  # where it follows from the rows
        for side in ("width", "height"):
            if isinstance(chart[side], int | float):
                sizes[side] = str(chart[side])

    def move(key: str, value: Any) -> Any:
        if key in _EXPRESSIONS and isinstance(value, str):
            return _SCALE_NAME.sub(rf"\g<0>concat_{position}_", _replaced(value, sizes))
        return value

    return rewritten(chart, move)


def _replaced(expression: str, names: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), expression)


@cache
def _property_names(kind: type) -> set[str]:
    return {name for base in kind.__mro__[:-1] for name in signature(base).parameters}


def _properties(node: alt.SchemaBase) -> dict[str, Any]:
    """Those that are set."""
    kind: type = type(node)
    found = {}
    for name in _property_names(kind):
        with suppress(KeyError):
            if node[name] is not alt.Undefined:
                found[name] = node[name]
    return found
