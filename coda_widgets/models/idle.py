"""Arguments that would do nothing.

What a user passes is refused if it is idle. What an edit makes idle is not: a fitter passes over
it, so a part that comes back from the tray still has its detection limit.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pandas as pd

from ..data.levels import find_level
from ..data.sample import make_sample
from ..data.zeros.replacement import COUNT_METHODS, replacing_with
from ..errors import CodaError, Remedy
from ..estimators.families import FAMILIES, choose_family
from ..spec import AnalysisSpec, Spec
from ..text import did_you_mean, listing

_SCREENED_ROWS = 1000

_SpecKind = TypeVar("_SpecKind", bound=AnalysisSpec)


@dataclass(frozen=True)
class _Idle:
    """An argument, or its entry for one `column`, with the reason and what was probably meant."""

    argument: str
    column: str | None
    problem: str
    meant: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # changes, by label

    def removal(self, spec: AnalysisSpec) -> dict[str, Any]:
        value = getattr(spec, self.argument)
        if self.column is None:
            return {self.argument: spec.__dataclass_fields__[self.argument].default}
        if isinstance(value, Mapping):
            return {self.argument: {k: v for k, v in value.items() if k != self.column}}
        return {self.argument: [name for name in value if name != self.column]}


def refuse_idle(
    spec: AnalysisSpec, table: pd.DataFrame | None, among: Collection[str] | None = None
) -> None:
    """Raise for the first argument that would do nothing, of all or of those `among` some."""
    for idle in _idle(spec, table, among):
        remedies = [Remedy(label, changes) for label, changes in idle.meant.items()]
        raise CodaError(idle.problem, [*remedies, Remedy("Do without it", idle.removal(spec))])


def without_idle(spec: _SpecKind, table: pd.DataFrame | None) -> _SpecKind:
    """The same analysis, as arguments that `fit` or `fit_compositions` accepts."""
    for idle in list(_idle(spec, table, None)):
        spec = spec.replace(**idle.removal(spec))
    return spec


def _idle(
    spec: AnalysisSpec, table: pd.DataFrame | None, among: Collection[str] | None
) -> Iterator[_Idle]:
    checks: dict[str, Callable[..., Iterator[_Idle]]] = {
        "categorical": _of_covariates,
        "references": _of_covariates,
        "transforms": _of_covariates,
        "cov_type": _of_errors,
        "missing_codes": _of_columns,
        "real_values": _of_columns,
        "detection_limits": _of_limits,
        "labels": _of_names,
        "units": _of_names,
        "merge": _of_merges,
        "event": _of_response,
        "levels": _of_response,
    }
    # Until the parts and the response are chosen, anything may yet come into use.
    if (spec.needs_response and not spec.response) or (isinstance(spec, Spec) and not spec.parts):
        return
    for argument, check in checks.items():
        is_given = getattr(spec, argument, None) not in (None, (), {}, "model")
        if is_given and (among is None or argument in among):
            yield from check(argument, spec, table)


def _of_covariates(
    argument: str, spec: AnalysisSpec, table: pd.DataFrame | None
) -> Iterator[_Idle]:
    for name in getattr(spec, argument):
        if name in spec.covariates or name == getattr(spec, "by", None):
            continue
        meant: dict[str, Any] = {}
        if name == spec.response:
            advice = " It is the response: use event= for two levels, or levels= for more."
        elif table is not None and name in table.columns and name not in spec.columns:
            advice = " Add it to covariates=, or leave it out."
            meant = {f"Add {name} to the covariates": {"covariates": (*spec.covariates, name)}}
        else:
            advice = did_you_mean(name, spec.covariates) or " Leave it out."
        problem = f"{argument}= names '{name}', which is not a covariate.{advice}"
        yield _Idle(argument, name, problem, meant)


def _of_errors(argument: str, spec: Spec, table: pd.DataFrame | None) -> Iterator[_Idle]:
    if spec.cluster or spec.is_survey:
        other = "weights" if spec.weights else "cluster" if spec.cluster else "strata"
        problem = f"cov_type= would do nothing: {other}= brings robust errors of its own."
        yield _Idle(argument, None, f"{problem} Leave out cov_type=.")


def _of_columns(argument: str, spec: AnalysisSpec, table: pd.DataFrame | None) -> Iterator[_Idle]:
    merged = getattr(spec, "merge", {})
    known = [*spec.columns, *(merged if argument == "real_values" else ())]
    for name in getattr(spec, argument):
        if name not in known:
            advice = did_you_mean(name, known) or " Leave it out."
            if name in merged:
                advice = f" Name its columns, {listing(merged[name])}."
            problem = f"{argument}= names '{name}', which is not a column of the model.{advice}"
            yield _Idle(argument, name, problem)


def _of_names(argument: str, spec: AnalysisSpec, table: pd.DataFrame | None) -> Iterator[_Idle]:
    if table is None:
        return
    known = {*table.columns, *spec.merge}
    for name in getattr(spec, argument):
        if name not in known:
            advice = did_you_mean(name, known) or " Leave it out."
            yield _Idle(argument, name, f"{argument}= names '{name}', which is no column.{advice}")


def _of_limits(argument: str, spec: AnalysisSpec, table: pd.DataFrame | None) -> Iterator[_Idle]:
    sides = spec.compositions.values()
    parts = {name: side for side in sides for name in (*side.parts, *side.sources)}
    for name in spec.detection_limits:
        if name == spec.response:
            continue
        if name not in parts:
            advice = did_you_mean(name, parts) or " Add it to the parts, or leave it out."
            yield _Idle(argument, name, f"{argument}= names '{name}', which is not a part.{advice}")
        elif parts[name].zeros in (None, "drop", *COUNT_METHODS) and not _has_negatives(
            table, name
        ):
            yield _Idle(
                argument,
                name,
                f"{argument}= would do nothing with zeros={parts[name].zeros!r}. To replace zeros "
                "by values below the limits, pass zeros='censored'.",
                {replacing_with("censored"): {"zeros": "censored"}},
            )


def _has_negatives(table: pd.DataFrame | None, name: str) -> bool:
    """A limit also tells which negative cells mean "below it"."""
    if table is None or name not in table.columns:
        return False
    return bool((pd.to_numeric(table[name], errors="coerce") < 0).any())


def _of_merges(argument: str, spec: Spec, table: pd.DataFrame | None) -> Iterator[_Idle]:
    for name, sources in spec.merge.items():
        if name not in spec.all_parts:
            owners = [x for x, each in spec.compositions.items() if set(sources) & set(each.parts)]
            owner = [*owners, *spec.compositions][0]
            parts = (*(x for x in spec.compositions[owner].parts if x not in sources), name)
            yield _Idle(
                argument,
                name,
                f"merge= makes '{name}', which is not among the parts. List it in parts=, in the "
                f"place of {listing(sources)}.",
                {f"Add {name} to the parts": spec.for_composition(owner, {"parts": parts})},
            )


def _of_response(argument: str, spec: Spec, table: pd.DataFrame | None) -> Iterator[_Idle]:
    if argument == "event" and _names_a_column(spec, table):
        yield _column_as_event(spec)
    elif spec.trials is not None:
        problem = f"{argument}= would do nothing: with trials=, the response counts the events."
        yield _Idle(argument, None, f"{problem} Leave out one or the other.")
    elif (name := _family(spec, table)) is None or "event" in FAMILIES[name].takes:
        return
    elif argument == "event":
        yield _Idle(
            argument,
            None,
            f"event= would do nothing: it picks one of the two levels of a binary response, but "
            f"the family is {name}. Leave it out, or use family='logit' with a response that has "
            "two values, such as whether the event happened.",
        )
    elif "levels" not in FAMILIES[name].takes:
        yield _Idle(
            argument,
            None,
            f"levels= would do nothing: it orders an ordinal response, but the family is {name}. "
            "Use family='ordered_logit', or leave it out.",
            {"Use the ordered logit": {"family": "ordered_logit"}},
        )


def _names_a_column(spec: Spec, table: pd.DataFrame | None) -> bool:
    """Whether `event` is a column, and no value of the response."""
    if table is None or not isinstance(spec.event, str):
        return False
    if spec.event not in table.columns or spec.response not in table.columns:
        return False
    values = table[spec.response]
    return values.dtype.kind in "fiub" or find_level(spec.event, [*values.unique()]) is None


def _column_as_event(spec: Spec) -> _Idle:
    problem = f"event= picks a value of the response, but '{spec.event}' is a column."
    if spec.event == spec.response:
        return _Idle("event", None, f"{problem} It is the response already: leave out event=.")
    time = spec.time or spec.response
    meant = {"response": spec.event, "time": time, "event": None, "family": "auto"}
    advice = f"For a survival model, pass response={spec.event!r}, time={time!r}."
    return _Idle("event", None, f"{problem} {advice}", {"Fit a survival model": meant})


def _family(spec: Spec, table: pd.DataFrame | None) -> str | None:
    """The family's name; None if it is unknown, or if the response looks binary."""
    if spec.family != "auto":
        return spec.family if spec.family in FAMILIES else None
    if table is None or spec.response not in table.columns:
        return None
    first = table[spec.response].iloc[:_SCREENED_ROWS]
    if spec.exposure is None and (spec.event is None or first.dropna().astype(str).nunique() <= 2):
        return None
    try:
        return choose_family(make_sample(table, spec), spec)[0].name
    except CodaError:  # the fit will report it
        return None
