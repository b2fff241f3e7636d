"""The frozen description of an analysis. Fitting, undo, saving and export all work from it."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from . import standard
from .errors import CodaError, Remedy
from .geometry.edits import with_parts
from .geometry.sbp import SBP
from .names import Names
from .standard import FrozenDict, column_names
from .text import did_you_mean, listing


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
class CompositionSpec:
    """What a specification says of one composition, and of the rows that it is read from."""

    parts: tuple[str, ...] = ()
    sbp: SBP | None = None
    total: str | tuple[str, ...] | None = "auto"
    closed: bool | None = None
    zeros: str | None = None
    size: str | None = None
    reads: tuple[str, ...] | None = None
    merge: Mapping[str, tuple[str, ...]] = field(default_factory=FrozenDict)
    detection_limits: Mapping[str, float] = field(default_factory=FrozenDict)
    other_columns: tuple[str, ...] = ()  # those in any role but that of a part
    exclude: tuple[int, ...] = ()
    missing_codes: Mapping[str, tuple[float, ...]] = field(default_factory=FrozenDict)
    real_rows: tuple[int, ...] = ()
    real_values: Mapping[str, tuple[float, ...]] = field(default_factory=FrozenDict)

    @property
    def sources(self) -> tuple[str, ...]:
        """The columns behind the parts: for a merged part, those that it adds up."""
        return tuple(name for part in self.parts for name in self.merge.get(part, (part,)))

    @property
    def columns(self) -> tuple[str, ...]:
        return self.sources if self.size is None else (*self.sources, self.size)

    def replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def merged_parts(self) -> tuple[str, ...]:
        """The parts, a merged one in the place of its sources, unless a partition names those."""
        parts = self.parts
        for name, sources in self.merge.items() if self.sbp is None else ():
            if sources and set(sources) <= set(parts):
                parts = tuple(dict.fromkeys(name if part in sources else part for part in parts))
        return parts

    def partition(self) -> SBP:
        """The SBP, if it is one of these parts; without an SBP, a provisional one."""
        if self.sbp is None:
            return SBP.default(self.parts)
        listed, split = set(self.parts), set(self.sbp.parts)
        problems = []
        if lacks := [part for part in self.parts if part not in split]:
            problems.append(f"lacks {listing(lacks)}")
        if extra := [part for part in self.sbp.parts if part not in listed]:
            problems.append(f"has {listing(extra)}, not among the parts")
        if problems:
            raise CodaError(
                f"The partition {' and '.join(problems)}. It must split exactly the parts: change "
                "one or the other, or leave out parts= to use the partition's."
            )
        return self.sbp


class AnalysisSpec(Specification):
    """What a sample and a design are made from, whether the response is a column or a composition.

    The arguments with a value here are those that only a `Spec` offers.
    """

    response: str | tuple[str, ...] | None
    covariates: tuple[str, ...]
    categorical: tuple[str, ...]
    references: Mapping[str, Any]
    merge: Mapping[str, tuple[str, ...]]
    cluster: str | None
    weights: str | None
    confidence: float
    inference: str
    exclude: tuple[int, ...]
    detection_limits: Mapping[str, float]
    missing_codes: Mapping[str, tuple[float, ...]]
    real_rows: tuple[int, ...]
    real_values: Mapping[str, tuple[float, ...]]
    labels: Mapping[str, str]
    units: Mapping[str, str]
    needs_response: ClassVar[bool] = True
    by: str | None = None
    curved: bool = False
    transforms: Mapping[str, str] = FrozenDict()
    exposure: str | None = None
    trials: str | None = None
    frequencies: str | None = None
    time: str | None = None
    entry: str | None = None
    hazard_strata: str | None = None
    random: str | None = None
    within: bool = False
    strata: str | None = None
    subpopulation: str | Mapping[str, Any] | None = None

    @property
    def compositions(self) -> dict[str, CompositionSpec]:
        raise NotImplementedError

    @property
    def composition_names(self) -> list[str]:
        return list(self.compositions)

    @property
    def other_columns(self) -> tuple[str, ...]:
        """Those in any role but that of a part."""
        raise NotImplementedError

    def for_composition(self, name: str, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Changes to one composition's arguments, as changes to this specification's."""
        raise NotImplementedError

    def names(self, table: Any) -> Names:
        """What people call this table's columns, and the merged parts."""
        return Names.of(table, self.labels, self.units, self.merge)

    def remedy_for(self, name: str, remedy: Remedy) -> Remedy:
        """A remedy for one composition, as one for the whole analysis."""
        return Remedy(remedy.label, self.for_composition(name, remedy.changes))

    @property
    def all_parts(self) -> tuple[str, ...]:
        return tuple(part for each in self.compositions.values() for part in each.parts)

    @property
    def sources(self) -> tuple[str, ...]:
        """The columns behind the parts: for a merged part, those that it adds up."""
        return tuple(name for part in self.all_parts for name in self.merge.get(part, (part,)))

    @property
    def all_covariates(self) -> tuple[str, ...]:
        """With the moderator, which also has an effect of its own."""
        is_listed = self.by is None or self.by in self.covariates
        return self.covariates if is_listed else (*self.covariates, str(self.by))

    @property
    def is_survey(self) -> bool:
        return self.weights is not None or self.strata is not None

    @property
    def subpopulation_column(self) -> str | None:
        chosen = self.subpopulation
        return next(iter(chosen)) if isinstance(chosen, Mapping) else chosen

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that the analysis reads."""
        return tuple(dict.fromkeys([*self.sources, *self.other_columns]))


# The arguments of a `Spec` that may be a dict, with a value for each of several compositions.
OF_EACH_COMPOSITION = ("parts", "sbp", "total", "closed", "zeros", "size", "reads")


# What says which rows and cells are data: an analysis, or a composition that is read on its own.
RowSpec = AnalysisSpec | CompositionSpec


@dataclass(frozen=True)
class Spec(AnalysisSpec):
    """The arguments of `fit`, which describes them. It may be incomplete, and holds no data.

    Those in `OF_EACH_COMPOSITION` are as the user gave them: `compositions` has them typed.
    """

    parts: Any = argument((), standard.each_composition(column_names))
    response: str | None = argument(None, standard.column_name)
    sbp: Any = argument(None, standard.each_composition(standard.optional(standard.partition)))
    total: Any = argument("auto", standard.each_composition(standard.total))
    family: str = argument("auto", standard.keyword)
    covariates: tuple[str, ...] = argument((), column_names)
    exposure: str | None = argument(None, standard.column_name)
    levels: tuple[Any, ...] | None = argument(None, standard.optional(standard.levels))
    cov_type: str = argument("model", standard.cov_type)
    closed: Any = argument(None, standard.each_composition(standard.optional(standard.flag)))
    zeros: Any = argument(None, standard.each_composition(standard.optional(standard.keyword)))
    detection_limits: Mapping[str, float] = argument(FrozenDict(), standard.by_column(float))
    size: Any = argument(None, standard.each_composition(standard.column_name))
    merge: Mapping[str, tuple[str, ...]] = argument(FrozenDict(), standard.by_column(column_names))
    exclude: tuple[int, ...] = argument((), standard.positions)
    event: Any = argument(None, standard.optional(standard.level))
    references: Mapping[str, Any] = argument(FrozenDict(), standard.by_column(standard.level))
    categorical: tuple[str, ...] = argument((), column_names)
    trials: str | None = argument(None, standard.column_name)
    cluster: str | None = argument(None, standard.column_name)
    weights: str | None = argument(None, standard.column_name)
    frequencies: str | None = argument(None, standard.column_name)
    confidence: float = argument(0.95, standard.confidence)
    inference: str = argument("calibrated", standard.inference)
    explored: bool | tuple[str, ...] = argument(False, standard.explored)
    missing_codes: Mapping[str, tuple[float, ...]] = argument(
        FrozenDict(), standard.by_column(standard.numbers)
    )
    real_rows: tuple[int, ...] = argument((), standard.positions)
    real_values: Mapping[str, tuple[float, ...]] = argument(
        FrozenDict(), standard.by_column(standard.numbers)
    )
    by: str | None = argument(None, standard.column_name)
    curved: bool = argument(False, standard.switch)
    transforms: Mapping[str, str] = argument(FrozenDict(), standard.by_column(standard.transform))
    time: str | None = argument(None, standard.column_name)
    entry: str | None = argument(None, standard.column_name)
    hazard_strata: str | None = argument(None, standard.column_name)
    random: str | None = argument(None, standard.column_name)
    within: bool = argument(False, standard.switch)
    strata: str | None = argument(None, standard.column_name)
    subpopulation: str | Mapping[str, Any] | None = argument(None, standard.subpopulation)
    estimator: str = argument("ml", standard.estimator)
    labels: Mapping[str, str] = argument(FrozenDict(), standard.by_column(standard.wording))
    units: Mapping[str, str] = argument(FrozenDict(), standard.by_column(standard.wording))
    reads: Any = argument(None, standard.each_composition(standard.optional(column_names)))

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.parts:
            object.__setattr__(self, "parts", self._parts_of_partitions())
        self._require_known_compositions()
        if self.merge:
            merged = {name: each.merged_parts() for name, each in self.compositions.items()}
            object.__setattr__(self, "parts", merged.get("", FrozenDict(merged)))

    def _parts_of_partitions(self) -> Any:
        if not isinstance(self.sbp, Mapping):
            return () if self.sbp is None else self.sbp.parts
        return FrozenDict({name: sbp.parts for name, sbp in self.sbp.items() if sbp}) or ()

    def _require_known_compositions(self) -> None:
        names = list(self.parts) if self.is_named else []
        if any(not name.strip() or ":" in name for name in names):
            raise CodaError("Give each composition in parts= a name, without a colon.")
        if len(names) > 1 and isinstance(self.sbp, SBP):
            raise CodaError(f"Say whose partition it is, as in sbp={{{names[0]!r}: sbp}}.")
        for setting in OF_EACH_COMPOSITION[1:]:
            value = getattr(self, setting)
            for name in value.keys() - set(names) if isinstance(value, Mapping) else ():
                advice = did_you_mean(name, names) or " Give parts= as a dict with the same names."
                raise CodaError(f"{setting}= names '{name}', which is no composition.{advice}")

    @property
    def is_named(self) -> bool:
        """Whether the parts are given by composition, as they are if there are several."""
        return isinstance(self.parts, Mapping)

    @property
    def compositions(self) -> dict[str, CompositionSpec]:
        """Each by its name. That of a lone composition is empty."""
        return {name: self._composition(name) for name in self.composition_names}

    @property
    def composition_names(self) -> list[str]:
        return list(self.parts) if self.is_named else [""]

    def _composition(self, name: str) -> CompositionSpec:
        values = {each: getattr(self, each) for each in CompositionSpec.__dataclass_fields__}
        for setting in OF_EACH_COMPOSITION:
            if isinstance(values[setting], Mapping):
                values[setting] = values[setting].get(name, getattr(CompositionSpec, setting))
        if values["reads"] is None and self._has_several_sizes:
            values["reads"] = ()  # no one of them is the load of all the table's taxa
        return CompositionSpec(**values)

    @property
    def _has_several_sizes(self) -> bool:
        return isinstance(self.size, Mapping) and len(set(self.size.values()) - {None}) > 1

    def for_composition(self, name: str, changes: Mapping[str, Any]) -> dict[str, Any]:
        """Changes to one composition's arguments, as changes to this specification's."""
        if not self.is_named:
            return dict(changes)
        found, compositions = dict(changes), self.compositions
        for setting in changes.keys() & set(OF_EACH_COMPOSITION):
            now = {other: getattr(each, setting) for other, each in compositions.items()}
            found[setting] = now | {name: changes[setting]}
        return found

    def amend(self, **changes: Any) -> "Spec":
        """Like `replace`, but the partitions and other settings follow a change of the parts."""
        if "parts" not in changes:
            return self.replace(**changes)
        given = Spec(parts=changes["parts"]).compositions
        before, followed = self.compositions, dict[str, Any]()
        for setting in OF_EACH_COMPOSITION[1:]:
            if setting == "sbp" or isinstance(getattr(self, setting), Mapping):
                kept = {name: getattr(before[name], setting) for name in given if name in before}
                if setting == "sbp":
                    kept = {name: _following(sbp, given[name].parts) for name, sbp in kept.items()}
                    kept = {name: sbp for name, sbp in kept.items() if sbp}
                default = getattr(CompositionSpec, setting)
                followed[setting] = kept.get("", default) if "" in given else kept or default
        return self.replace(**followed | changes)

    @property
    def parts_taken_out(self) -> tuple[str, ...]:
        """Those that were tried in a search, and are not in the model."""
        tried, kept = () if isinstance(self.explored, bool) else self.explored, set(self.all_parts)
        return tuple(part for part in tried if part not in kept)

    @property
    def other_columns(self) -> tuple[str, ...]:
        """Those in any role but that of a part."""
        sizes = self.size.values() if isinstance(self.size, Mapping) else [self.size]
        design = self.exposure, *sizes, self.trials, self.cluster, self.weights, self.frequencies
        study = self.time, self.entry, self.hazard_strata, self.random, self.strata
        named = (self.response, *self.all_covariates, *design, *study, self.subpopulation_column)
        return tuple(dict.fromkeys(name for name in named if name is not None))


def _following(sbp: SBP | None, parts: tuple[str, ...]) -> SBP | None:
    return with_parts(sbp, parts) if sbp is not None and len(parts) > 1 else None
