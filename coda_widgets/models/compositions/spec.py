"""The frozen description of an analysis with a composition as response."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import CodaError, Remedy
from ...geometry.edits import with_parts
from ...geometry.sbp import SBP
from ...spec import AnalysisSpec, CompositionSpec, Spec, argument
from ...standard import FrozenDict, column_names
from ...text import did_you_mean, listing

MODELS = ("scalar", "matrix")
RESPONSE = ""  # its name among the compositions
# For each argument of one composition: that of the response, and the dict of the predictors'.
_OWN_ARGUMENTS = {
    "parts": ("response", "predictors"),
    "sbp": ("sbp", "sbps"),
    "total": ("response_total", "totals"),
    "size": ("response_size", "size"),
}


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


def _sizes(value: Any) -> str | FrozenDict | None:
    sizes = Spec.__dataclass_fields__["size"].metadata["normalise"](value)
    if not isinstance(sizes, Mapping):
        return sizes
    return FrozenDict({name: size for name, size in sizes.items() if size is not None}) or None


def _model(value: Any) -> str:
    if (model := str(value).strip().lower()) not in MODELS:
        raise ValueError(f"give {listing(MODELS, last='or')}")
    return model


@dataclass(frozen=True)
class CompositionsSpec(AnalysisSpec):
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
    merge: Mapping[str, tuple[str, ...]] = _like("merge")
    size: str | Mapping[str, str] | None = argument(None, _sizes)
    response_size: str | None = _like("cluster")
    cluster: str | None = _like("cluster")
    weights: str | None = _like("weights")
    labels: Mapping[str, str] = _like("labels")
    units: Mapping[str, str] = _like("units")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.response and self.sbp is not None:
            object.__setattr__(self, "response", self.sbp.parts)
        if RESPONSE in self.predictors:
            raise CodaError("Give each composition in predictors= a name.")
        for setting in ("sbps", "totals", "size"):
            value = getattr(self, setting)
            for name in value.keys() - self.predictors.keys() if isinstance(value, Mapping) else ():
                hint = " For the response, use response_size=." if setting == "size" else ""
                raise CodaError(
                    f"{setting}= names '{name}', which is not one of the predictors."
                    + (did_you_mean(name, self.predictors) or hint)
                )
        if self.merge:
            merged = {name: each.merged_parts() for name, each in self.compositions.items()}
            object.__setattr__(self, "response", merged.pop(RESPONSE))
            object.__setattr__(self, "predictors", FrozenDict(merged))

    @property
    def compositions(self) -> dict[str, CompositionSpec]:
        """The response, whose name is empty, and each predictor."""
        fields = CompositionSpec.__dataclass_fields__.keys() - {*_OWN_ARGUMENTS, "reads"}
        shared = {name: getattr(self, name) for name in fields}
        own = {RESPONSE: (self.response, self.sbp, self.response_total)}
        for name, parts in self.predictors.items():
            own[name] = parts, self.sbps.get(name), self.totals.get(name)
        return {
            name: CompositionSpec(*values, size=self._size_of(name), reads=(), **shared)
            for name, values in own.items()
        }

    def _size_of(self, name: str) -> str | None:
        size = self.size.get(name) if isinstance(self.size, Mapping) else self.size
        return (self.response_size or size) if name == RESPONSE else size

    @property
    def other_columns(self) -> tuple[str, ...]:
        sizes = map(self._size_of, (RESPONSE, *self.predictors))
        named = (*self.covariates, *sizes, self.cluster, self.weights)
        return tuple(dict.fromkeys(name for name in named if name is not None))

    def for_composition(self, name: str, changes: Mapping[str, Any]) -> dict[str, Any]:
        found = {key: value for key, value in changes.items() if key not in _OWN_ARGUMENTS}
        for setting in changes.keys() & _OWN_ARGUMENTS.keys():
            of_response, of_predictors = _OWN_ARGUMENTS[setting]
            values = {other: getattr(each, setting) for other, each in self.compositions.items()}
            values[name] = changes[setting]
            both = {of_response: values.pop(RESPONSE), of_predictors: values}
            # One size may stand for all, so a change of it has to spell out the others.
            changed = of_response if name == RESPONSE else of_predictors
            found |= both if setting == "size" else {changed: both[changed]}
        return found

    def remedy_for(self, name: str, remedy: Remedy) -> Remedy:
        """With fewer parts in one composition, the scalar model could no longer pair them."""
        lifted = super().remedy_for(name, remedy)
        if self.model == "scalar" and "parts" in remedy.changes:
            label = f"{lifted.label}, in the matrix model"
            return Remedy(label, {**lifted.changes, "model": "matrix"})
        return lifted

    def amend(self, **changes: Any) -> "CompositionsSpec":
        """Like `replace`, but partitions and totals follow a change of the parts or predictors."""
        if not changes.keys() & {"response", "predictors"}:
            return self.replace(**changes)
        cleared = {"sbp": None, "sbps": None, "response_total": None, "totals": None}
        new = self.replace(**cleared | {"size": None} | changes)
        kept = [(name, parts) for name, parts in new.predictors.items() if name in self.predictors]
        followed = {
            "sbp": _follow_sbp(self.sbp, new.response),
            "response_total": _follow_total(self.response_total, new.response),
            "sbps": {name: _follow_sbp(self.sbps.get(name), parts) for name, parts in kept},
            "totals": {name: _follow_total(self.totals.get(name), parts) for name, parts in kept},
        }
        if isinstance(self.size, Mapping):
            followed["size"] = {name: self.size.get(name) for name, _ in kept}
        return self.replace(**followed | changes)


def _follow_sbp(sbp: SBP | None, parts: tuple[str, ...]) -> SBP | None:
    if sbp is None or len(set(parts)) < max(len(parts), 2):
        return None
    return sbp if set(sbp.parts) == set(parts) else with_parts(sbp, parts)


def _follow_total(total: Any, parts: tuple[str, ...]) -> Any:
    return (tuple(p for p in total if p in parts) or None) if isinstance(total, tuple) else total
