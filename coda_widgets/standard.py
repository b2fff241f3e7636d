"""Each kind of argument in standard form, so that equal analyses compare and hash as equal."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, NoReturn, Self

from .errors import CodaError
from .geometry.sbp import SBP


class FrozenDict(dict[str, Any]):
    """A dict that can be hashed, because it cannot be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas copies a table's attrs at every step

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("This dict is part of an analysis and cannot be changed: assign a new one.")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


class _Positions(tuple[int, ...]):
    """Row positions that are known to be sorted and distinct."""


def column_names(value: Any) -> tuple[str, ...]:
    """One name or several, as a tuple of text."""
    if value is None:
        return ()
    if isinstance(value, str) or not isinstance(value, Iterable):
        return (str(value),)
    if _is_column(value) and not all(isinstance(name, str) for name in value):
        _refuse_values(value)
    names = sorted(value, key=str) if isinstance(value, set | frozenset) else value
    return tuple(str(column_name(name)) for name in names)


def column_name(value: Any) -> str | None:
    if isinstance(value, list) and len(value) == 1:
        return column_name(value[0])
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | tuple):
        _refuse_values(value)
    return None if value is None else str(value)


def _is_column(value: Any) -> bool:
    return type(value).__name__ == "Series"  # of pandas or Polars


def _refuse_values(value: Any) -> NoReturn:
    name = value.name if _is_column(value) and value.name else "y"
    raise CodaError(
        f"Give a column by its name, as in '{name}', not as a {type(value).__name__}. To use "
        "values that you computed, add them to the table first."
    )


def keyword(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("give its name as text")
    return value.strip().lower()


def optional(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else convert(value)


def level(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    return value if isinstance(value, str | int | float) else str(value)


def levels(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str | set):
        raise TypeError("give a list of the levels, lowest first")
    return tuple(map(level, value))


def by_column(convert: Callable[[Any], Any]) -> Callable[[Any], FrozenDict]:
    def read(value: Any) -> FrozenDict:
        if value is not None and not hasattr(value, "items"):
            raise TypeError("give a dict with column names as keys")
        items = () if value is None else value.items()
        return FrozenDict({str(name): convert(entry) for name, entry in items})

    return read


def numbers(value: Any) -> tuple[float, ...]:
    given = [value] if isinstance(value, Real | str) else value
    values = sorted({float(each) for each in given})
    if not all(map(math.isfinite, values)):
        raise ValueError("give finite numbers")
    return tuple(int(each) if each.is_integer() else each for each in values)


def total(value: Any) -> str | tuple[str, ...] | None:
    if isinstance(value, str):
        return None if keyword(value) == "none" else keyword(value)
    return None if value is None else tuple(dict.fromkeys(column_names(value)))


def partition(value: Any) -> SBP:
    return value if isinstance(value, SBP) else SBP(value)


def cov_type(value: Any) -> str:
    word = keyword(value)
    return word.upper() if word.startswith("hc") else word


def flag(value: Any) -> bool:
    if value not in (True, False):
        raise TypeError("give True, False or None")
    return bool(value)


def positions(value: Any) -> _Positions:
    if isinstance(value, _Positions):
        return value
    rows = () if value is None else value.tolist() if hasattr(value, "tolist") else list(value)
    if any(not issubclass(kind, Integral) or kind is bool for kind in set(map(type, rows))):
        raise TypeError("give row positions, counted from 0")
    return _Positions(sorted(set(map(int, rows))))


def confidence(value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError("give a number between 0 and 1, such as 0.95")
    return float(value)


def inference(value: Any) -> str:
    if (word := keyword(value)) not in ("calibrated", "textbook"):
        raise ValueError("give 'calibrated' or 'textbook'")
    return word


def estimator(value: Any) -> str:
    if (word := keyword(value)) not in ("ml", "mm", "firth"):
        raise ValueError("give 'ml', 'mm' or 'firth'")
    return word


def subpopulation(value: Any) -> str | FrozenDict | None:
    if not isinstance(value, Mapping):
        return column_name(value)
    if len(value) != 1:
        raise ValueError("give one column, as in {'sex': 'female'}")
    return by_column(level)(value)


def explored(value: Any) -> bool | tuple[str, ...]:
    if isinstance(value, Iterable):
        return tuple(dict.fromkeys(column_names(value))) or False
    if value not in (True, False, None):
        raise TypeError("give True, False, or the list of every part that was tried")
    return bool(value)


def each_composition(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """One value, or a dict with one for each composition."""

    def read(value: Any) -> Any:
        if not isinstance(value, Mapping):
            return convert(value)
        return FrozenDict({str(name): convert(entry) for name, entry in value.items()})

    return read


def transform(value: Any) -> str:
    if (word := keyword(value)) not in ("log", "spline"):
        raise ValueError("a transform is 'log' or 'spline'")
    return word


def wording(value: Any) -> str:
    if not isinstance(value, str | None):
        raise TypeError("give text for each column")
    return " ".join((value or "").split())


def switch(value: Any) -> bool:
    if value not in (True, False, None):
        raise TypeError("give True or False")
    return bool(value)
