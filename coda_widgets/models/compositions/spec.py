"""The frozen description of an analysis with a composition as response."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import CodaError
from ...geometry.edits import with_parts
from ...geometry.sbp import SBP
from ...spec import CompositionSpec, FrozenDict, Spec, Specification, argument, column_names
from ...text import did_you_mean, listing

MODELS = ("scalar", "matrix")
# The arguments that mean the same as in `Spec`, and apply to every composition alike.
SHARED = (
    "covariates",
    "categorical",
    "references",
    "closed",
    "zeros",
    "detection_limits",
    "exclude",
    "confidence",
    "inference",
    "missing_codes",
    "real_rows",
    "real_values",
)


def _like(name: str) -> Any:
    entry = Spec.__dataclass_fields__[name]
    return argument(entry.default, entry.metadata["normalise"])


def _per_predictor(name: str, example: str) -> Any:
    normalise = Spec.__dataclass_fields__[name].metadata["normalise"]

    def read(value: Any) -> FrozenDict:
        if value is not None and not isinstance(value, Mapping):
            raise TypeError(f"give a dict with the predictors' names as keys, like {example}")
        entries = ((str(key), normalise(entry)) for key, entry in (value or {}).items())
        return FrozenDict({key: entry for key, entry in entries if entry is not None})

    return argument(FrozenDict(), read)


def _model(value: Any) -> str:
    if (model := str(value).strip().lower()) not in MODELS:
        raise ValueError(f"give {listing(MODELS, last='or')}")
    return model


@dataclass(frozen=True)
class CompositionsSpec(Specification):
    """The arguments of `fit_compositions`. It may be incomplete, and holds no data."""

    response: tuple[str, ...] = argument((), column_names)
    predictors: Mapping[str, tuple[str, ...]] = _per_predictor("parts", "{'jobs': ['a', 'b']}")
    model: str = argument("scalar", _model)
    sbp: SBP | None = _like("sbp")  # noqa: RUF009 (it makes a field)
    sbps: Mapping[str, SBP] = _per_predictor("sbp", "{'jobs': cw.SBP(('a', 'b'))}")
    response_total: str | tuple[str, ...] | None = argument(
        None, Spec.__dataclass_fields__["total"].metadata["normalise"]
    )
    totals: Mapping[str, str | tuple[str, ...]] = _per_predictor("total", "{'jobs': 'geometric'}")
    covariates: tuple[str, ...] = _like("covariates")
    categorical: tuple[str, ...] = _like("categorical")
    references: Mapping[str, Any] = _like("references")
    closed: bool | None = _like("closed")
    zeros: str | None = _like("zeros")
    detection_limits: Mapping[str, float] = _like("detection_limits")
    exclude: tuple[int, ...] = _like("exclude")
    confidence: float = _like("confidence")
    inference: str = _like("inference")
    missing_codes: Mapping[str, tuple[float, ...]] = _like("missing_codes")
    real_rows: tuple[int, ...] = _like("real_rows")
    real_values: Mapping[str, tuple[float, ...]] = _like("real_values")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.response and self.sbp is not None:
            object.__setattr__(self, "response", self.sbp.parts)
        for setting in ("sbps", "totals"):
            for name in getattr(self, setting).keys() - self.predictors.keys():
                raise CodaError(
                    f"{setting}= names '{name}', which is not one of the predictors."
                    + did_you_mean(name, self.predictors)
                )

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the analysis reads."""
        parts = (part for parts in self.predictors.values() for part in parts)
        return tuple(dict.fromkeys([*self.response, *parts, *self.covariates]))

    def side(self, predictor: str | None = None) -> Spec:
        """One predictor, or with None the response, as the composition of an ordinary analysis."""
        shared = {name: getattr(self, name) for name in SHARED}
        if predictor is None:
            return Spec(self.response, sbp=self.sbp, total=self.response_total, **shared)
        sbp, total = self.sbps.get(predictor), self.totals.get(predictor)
        return Spec(self.predictors[predictor], sbp=sbp, total=total, **shared)

    @property
    def compositions(self) -> dict[str, CompositionSpec]:
        """The response, whose name is empty, and each predictor."""
        return {name or "": self.side(name).compositions[""] for name in (None, *self.predictors)}

    def amend(self, **changes: Any) -> "CompositionsSpec":
        """Like `replace`, but partitions and totals follow a change of the parts or predictors."""
        if not changes.keys() & {"response", "predictors"}:
            return self.replace(**changes)
        cleared = {"sbp": None, "sbps": None, "response_total": None, "totals": None}
        new = self.replace(**cleared | changes)
        kept = [(name, parts) for name, parts in new.predictors.items() if name in self.predictors]
        followed = {
            "sbp": _follow_sbp(self.sbp, new.response),
            "response_total": _follow_total(self.response_total, new.response),
            "sbps": {name: _follow_sbp(self.sbps.get(name), parts) for name, parts in kept},
            "totals": {name: _follow_total(self.totals.get(name), parts) for name, parts in kept},
        }
        return self.replace(**followed | changes)


def _follow_sbp(sbp: SBP | None, parts: tuple[str, ...]) -> SBP | None:
    if sbp is None or len(set(parts)) < max(len(parts), 2):
        return None
    return sbp if set(sbp.parts) == set(parts) else with_parts(sbp, parts)


def _follow_total(total: Any, parts: tuple[str, ...]) -> Any:
    return (tuple(p for p in total if p in parts) or None) if isinstance(total, tuple) else total
