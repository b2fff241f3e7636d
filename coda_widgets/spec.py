"""The frozen description of an analysis. Fitting, undo, saving and export all work from it."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NoReturn, Self

from .errors import CodaError
from .geometry.sbp import SBP
from .text import did_you_mean, listing


class FrozenDict(dict[str, Any]):
    """A dict that can be hashed, because it cannot be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)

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
    return tuple(str(_name(name)) for name in names)


def _name(value: Any) -> str | None:
    if isinstance(value, list) and len(value) == 1:
        return _name(value[0])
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


def _keyword(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("give its name as text")
    return value.strip().lower()


def _optional(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else convert(value)


def _level(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    return value if isinstance(value, str | int | float) else str(value)


def _levels(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str | set):
        raise TypeError("give a list of the levels, lowest first")
    return tuple(map(_level, value))


def _by_column(convert: Callable[[Any], Any]) -> Callable[[Any], FrozenDict]:
    def read(value: Any) -> FrozenDict:
        if value is not None and not hasattr(value, "items"):
            raise TypeError("give a dict with column names as keys")
        items = () if value is None else value.items()
        return FrozenDict({str(name): convert(entry) for name, entry in items})

    return read


def _numbers(value: Any) -> tuple[float, ...]:
    given = [value] if isinstance(value, Real | str) else value
    values = sorted({float(each) for each in given})
    if not all(map(math.isfinite, values)):
        raise ValueError("give finite numbers")
    return tuple(int(each) if each.is_integer() else each for each in values)


def _total(value: Any) -> str | tuple[str, ...] | None:
    if isinstance(value, str):
        return None if _keyword(value) == "none" else _keyword(value)
    return None if value is None else tuple(dict.fromkeys(column_names(value)))


def _sbp(value: Any) -> SBP:
    return value if isinstance(value, SBP) else SBP(value)


def _cov_type(value: Any) -> str:
    word = _keyword(value)
    return word.upper() if word.startswith("hc") else word


def _flag(value: Any) -> bool:
    if value not in (True, False):
        raise TypeError("give True, False or None")
    return bool(value)


def _positions(value: Any) -> _Positions:
    if isinstance(value, _Positions):
        return value
    rows = () if value is None else value.tolist() if hasattr(value, "tolist") else list(value)
    if any(not issubclass(kind, Integral) or kind is bool for kind in set(map(type, rows))):
        raise TypeError("give row positions, counted from 0")
    return _Positions(sorted(set(map(int, rows))))


def _confidence(value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError("give a number between 0 and 1, such as 0.95")
    return float(value)


def _inference(value: Any) -> str:
    if (word := _keyword(value)) not in ("calibrated", "textbook"):
        raise ValueError("give 'calibrated' or 'textbook'")
    return word


def _explored(value: Any) -> bool | tuple[str, ...]:
    if isinstance(value, Iterable):
        return tuple(dict.fromkeys(column_names(value))) or False
    if value not in (True, False, None):
        raise TypeError("give True, False, or the list of every part that was tried")
    return bool(value)


def argument(default: Any, normalise: Callable[[Any], Any]) -> Any:
    """A field of a specification, with the function that puts a user's value in standard form."""
    return field(default=default, metadata={"normalise": normalise})


@dataclass(frozen=True)
class Specification:
    """Base of the specifications: hashable values in standard form, changed by copying."""

    def __post_init__(self) -> None:
        for entry in dataclasses.fields(self):
            value = getattr(self, entry.name)
            try:
                object.__setattr__(self, entry.name, entry.metadata["normalise"](value))
            except CodaError:
                raise
            except (TypeError, ValueError) as error:
                raise CodaError(f"{entry.name}={value!r:.80} is not valid: {error}.") from error

    def replace(self, **changes: Any) -> Self:
        """A copy with some arguments changed."""
        known = self.__dataclass_fields__
        for name in changes.keys() - known.keys():
            raise CodaError(f"An analysis has no argument '{name}'.{did_you_mean(name, known)}")
        return dataclasses.replace(self, **changes)

    def arguments(self) -> dict[str, Any]:
        """The arguments that differ from their defaults."""
        values = ((entry, getattr(self, entry.name)) for entry in dataclasses.fields(self))
        return {entry.name: value for entry, value in values if value != entry.default}


@dataclass(frozen=True)
class Spec(Specification):
    """The arguments of `fit`, which describes them. It may be incomplete, and holds no data."""

    parts: tuple[str, ...] = argument((), column_names)
    response: str | None = argument(None, _name)
    sbp: SBP | None = argument(None, _optional(_sbp))
    total: str | tuple[str, ...] | None = argument("auto", _total)
    family: str = argument("auto", _keyword)
    covariates: tuple[str, ...] = argument((), column_names)
    exposure: str | None = argument(None, _name)
    levels: tuple[Any, ...] | None = argument(None, _optional(_levels))
    cov_type: str = argument("model", _cov_type)
    closed: bool | None = argument(None, _optional(_flag))
    zeros: str | None = argument(None, _optional(_keyword))
    detection_limits: Mapping[str, float] = argument(FrozenDict(), _by_column(float))
    size: str | None = argument(None, _name)
    merge: Mapping[str, tuple[str, ...]] = argument(FrozenDict(), _by_column(column_names))
    exclude: tuple[int, ...] = argument((), _positions)
    event: Any = argument(None, _optional(_level))
    references: Mapping[str, Any] = argument(FrozenDict(), _by_column(_level))
    categorical: tuple[str, ...] = argument((), column_names)
    trials: str | None = argument(None, _name)
    cluster: str | None = argument(None, _name)
    weights: str | None = argument(None, _name)
    frequencies: str | None = argument(None, _name)
    confidence: float = argument(0.95, _confidence)
    inference: str = argument("calibrated", _inference)
    explored: bool | tuple[str, ...] = argument(False, _explored)
    missing_codes: Mapping[str, tuple[float, ...]] = argument(FrozenDict(), _by_column(_numbers))
    real_rows: tuple[int, ...] = argument((), _positions)
    real_values: Mapping[str, tuple[float, ...]] = argument(FrozenDict(), _by_column(_numbers))

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parts and self.sbp is not None:
            object.__setattr__(self, "parts", self.sbp.parts)
        if self.sbp is None:
            for name, sources in self.merge.items():
                if sources and set(sources) <= set(self.parts):
                    renamed = (name if part in sources else part for part in self.parts)
                    object.__setattr__(self, "parts", tuple(dict.fromkeys(renamed)))

    @property
    def sources(self) -> tuple[str, ...]:
        """The columns behind the parts: for a merged part, those that it adds up."""
        return tuple(name for part in self.parts for name in self.merge.get(part, (part,)))

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the analysis reads."""
        design = self.exposure, self.size, self.trials, self.cluster, self.weights, self.frequencies
        named = (*self.sources, self.response, *self.covariates, *design)
        return tuple(dict.fromkeys(name for name in named if name is not None))

    def partition(self) -> SBP:
        """The SBP, if it is one of these parts; without an SBP, a provisional one."""
        if self.sbp is None:
            return SBP.default(self.parts)
        listed, split = set(self.parts), set(self.sbp.parts)
        if listed != split:
            lacks = [part for part in self.parts if part not in split]
            extra = [part for part in self.sbp.parts if part not in listed]
            problems = [f"lacks {listing(lacks)}"] * bool(lacks)
            problems += [f"has {listing(extra)}, not among the parts"] * bool(extra)
            raise CodaError(
                f"The partition {' and '.join(problems)}. It must split exactly the parts: change "
                "one or the other, or leave out parts= to use the partition's."
            )
        return self.sbp
