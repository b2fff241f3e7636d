"""The rows and columns of a table that an analysis uses, checked once for all its models."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import Caution, CodaError, Remedy
from ..spec import AnalysisSpec, Spec
from ..text import counted
from .accounting import Accounting, RowFilter
from .columns import categories, numbers
from .composition import Composition, drop_zero_rows, make_composition
from .covariates import Covariate, make_covariate, read_covariate, with_formulas
from .exclusions import excusing_excluded, position_mask
from .levels import used_levels
from .limits import MAX_PARTS, check_size
from .parts import read_parts
from .repeated import Grouping
from .roles import (
    COUNTING_ROLES,
    GROUPING_ROLES,
    NUMERIC_ROLES,
    check_covariates,
    checked_design_column,
    checked_response,
    read_response,
)
from .row_names import RowNames
from .survey import OUTSIDE, Strata, read_subpopulation, survey_design
from .survival import Survival
from .suspects.limits import BelowLimit, response_below_limit
from .suspects.questions import settle_suspects
from .withheld import withheld_from

# The arguments that a Sample does not depend on.
_MODEL_ARGUMENTS = {"sbp", "total", "family", "levels", "event"}
_MODEL_ARGUMENTS |= {"cov_type", "confidence", "inference", "explored", "curved", "transforms"}
_MODEL_ARGUMENTS |= {"estimator", "within", "labels", "units"}
_MODEL_ARGUMENTS |= {"model", "sbps", "response_total", "totals"}


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows used. Every array has one entry for each, and none is shared with the table."""

    index: pd.Index
    names: RowNames  # for messages
    accounting: Accounting
    compositions: Mapping[str, Composition]  # those that explain; a lone one's name is empty
    covariates: tuple[Covariate, ...]
    response_name: str  # empty for a composition, and in a description, which has no response
    response: Any  # a Composition; or floats or a Categorical, which a family codes as a Response
    offset: Floats | None  # the log of the exposure
    trials: Floats | None
    frequencies: Floats | None
    survey_weights: Floats | None  # scaled to a mean of 1
    clusters: Ints | None  # 0, 1, 2, …
    strata: Strata | None = None  # of any survey
    groups: Grouping | None = None  # those with a random intercept
    survival: Survival | None = None
    # The rows whose response is recorded as 0 but lies below a detection limit, and that limit.
    response_below_limit: BelowLimit | None = None
    notes: tuple[str, ...] = ()
    cautions: tuple[Caution, ...] = ()

    def __len__(self) -> int:
        return len(self.index)

    @property
    def grouping(self) -> Grouping:
        """`groups`, for those who know that there are some."""
        assert self.groups is not None
        return self.groups

    @property
    def all_compositions(self) -> dict[str, Composition]:
        """With the response first, if it is one."""
        explained = {"": self.response} if isinstance(self.response, Composition) else {}
        return {**explained, **self.compositions}

    def of_whom(self, composition: str) -> str:
        """What follows a word such as "total", to say whose it is; nothing for a lone one's."""
        if composition:
            return f" of {composition}"
        return " of the response" if isinstance(self.response, Composition) else ""

    @cached_property
    def positions(self) -> Ints:
        """Where each row stands in the table."""
        left_out = [omission.rows for omission in self.accounting.omissions]
        return np.delete(np.arange(self.accounting.total), np.concatenate([*left_out, _NO_ROWS]))

    @cached_property
    def observations(self) -> int:
        """The number of rows, each counted as often as its frequency says."""
        return len(self) if self.frequencies is None else round(self.frequencies.sum())

    @cached_property
    def case_weights(self) -> Floats | None:
        """How much each row counts in a mean, or None if all count alike."""
        given = [w for w in (self.frequencies, self.survey_weights) if w is not None]
        return np.prod(given, axis=0) if given else None

    @property
    def case_weights_or_ones(self) -> Floats:
        """`case_weights`, for code that needs an array. Never write to it."""
        return np.broadcast_to(1.0, len(self)) if self.case_weights is None else self.case_weights

    @cached_property
    def weights(self) -> Floats | None:
        """Each row's weight in the likelihood, or None if all are 1."""
        given = [w for w in (self.trials, self.frequencies, self.survey_weights) if w is not None]
        return np.prod(given, axis=0) if given else None


_NO_ROWS = np.empty(0, dtype=np.intp)


def sample_key(spec: AnalysisSpec) -> tuple[Any, ...]:
    """Equal for specifications that have the same Sample."""
    values = (value for name, value in vars(spec).items() if name not in _MODEL_ARGUMENTS)
    order = tuple(spec.compositions)  # dicts are equal in any order
    return (*values, order, spec.needs_response)


def make_sample(table: pd.DataFrame, spec: AnalysisSpec, most_parts: int = MAX_PARTS) -> Sample:
    """Read and check the columns that `spec` names, on the rows that all of them complete."""
    with excusing_excluded(table, spec) as readable:
        return _make_sample(readable, spec, most_parts)


def _make_sample(table: pd.DataFrame, spec: AnalysisSpec, most_parts: int) -> Sample:
    notes: list[str] = []
    wanted, parts = spec.compositions, {}
    for name, own in wanted.items():
        with _speaking_of(name, spec):
            parts[name] = read_parts(table, own, notes, most_parts)
    column = read_response(table, spec, notes) if isinstance(spec, Spec) else {}
    check_covariates(table, spec)
    covariates = {
        name: read_covariate(table, name, name in spec.categorical, notes)
        for name in spec.all_covariates
    }
    named = {role: name for role in NUMERIC_ROLES if (name := getattr(spec, role)) is not None}
    design = {
        role: numbers(table, name, NUMERIC_ROLES[role], notes) for role, name in named.items()
    }
    grouped = {role: name for role in GROUPING_ROLES if (name := getattr(spec, role)) is not None}
    groups = {
        name: categories(table, name, GROUPING_ROLES[role], notes) for role, name in grouped.items()
    }

    rows = RowFilter(table)
    if withheld := withheld_from(table):
        rows.leave_out(withheld.rows, str(withheld))
        notes += withheld.notes
    rows.leave_out(position_mask(len(table), spec, "exclude"), "excluded by you")
    if spec.subpopulation is not None:
        level, inside = read_subpopulation(table, spec)
        rows.leave_out(~inside, f"{OUTSIDE} '{spec.subpopulation_column}' = {level}")
    by_name = {named[role]: values for role, values in design.items()}
    amounts = {name: values for each in parts.values() for name, values in each.needed.items()}
    needed = {**column, **amounts, **covariates, **by_name, **groups}
    rows.leave_out_missing(needed)
    for role in [role for role in design if role in COUNTING_ROLES]:
        rows.leave_out(design[role] == 0, f"with zero '{named[role]}'")
    sources = {name: values for each in parts.values() for name, values in each.sources.items()}
    sizes = {name: values for each in parts.values() for name, values in each.size.items()}
    others = {**column, **sizes, **by_name, **covariates}
    if spec.cluster and table[spec.cluster].dtype.kind in "fi":
        others[spec.cluster] = numbers(table, spec.cluster, "cluster")
    notes += settle_suspects(table, sources, others, rows, spec)
    for name, own in wanted.items():
        drop_zero_rows(table, parts[name], rows, own)
    _require_kept_rows(rows)

    compositions = {}
    for name, own in wanted.items():
        with _speaking_of(name, spec):
            compositions[name] = make_composition(table, parts[name], rows, own)
    index, names = rows.index, rows.names
    coded = tuple(make_covariate(name, rows.take(v), names, spec) for name, v in covariates.items())
    explaining = {
        name: each for name, each in compositions.items() if name or isinstance(spec, Spec)
    }
    coded, cautions = with_formulas(coded, explaining, spec)
    other_columns = sum(len(covariate.terms) for covariate in coded)
    cautions = [*cautions, *map(Caution, withheld.cautions if withheld else ())]
    check_size(len(index), len(spec.all_parts), other_columns, most_parts)
    used = {
        role: checked_design_column(rows.take(values), names, role, named[role])
        for role, values in design.items()
    }
    grouping = {role: groups[name] for role, name in grouped.items()}
    levels = {role: used_levels(rows.take(values)) for role, values in grouping.items()}
    strata = None
    if spec.is_survey:
        clusters, strata = survey_design(grouping, design, rows.kept, spec)
    else:
        clusters = levels["cluster"].codes.astype(np.intp) if spec.cluster else None
    _require_several_clusters(clusters, spec)
    survival = None
    if "time" in used:
        survival = Survival(used["time"], used.get("entry"), levels.get("hazard_strata"))
    survey = used.get("weights", np.ones(len(index)) if spec.strata else None)
    if survey is not None:
        survey = survey / np.average(survey, weights=used.get("frequencies"))
    response: Any = None if isinstance(spec, Spec) else compositions[""]
    below = None
    if isinstance(spec, Spec) and column:
        (values,) = column.values()
        response = checked_response(rows.take(values), names, spec)
        if isinstance(response, np.ndarray) and (below := response_below_limit(response, spec)):
            notes.append(below.note(str(spec.response)))
    imputed = {part: count for x in compositions.values() for part, count in x.imputed.items()}
    methods = dict.fromkeys(x.zeros for x in wanted.values() if x.zeros)
    return Sample(
        index=index,
        names=names,
        accounting=Accounting(
            len(table), tuple(rows.omissions), imputed, ", ".join(methods) or None
        ),
        compositions=explaining,
        covariates=coded,
        response_name=next(iter(column), ""),
        response=response,
        offset=np.log(used["exposure"]) if "exposure" in used else None,
        trials=used.get("trials"),
        frequencies=used.get("frequencies"),
        survey_weights=survey,
        clusters=clusters,
        strata=strata,
        groups=Grouping(spec.random, levels["random"]) if spec.random else None,
        survival=survival,
        response_below_limit=below,
        notes=(*_notes(compositions), *notes),
        cautions=(*_cautions(compositions, spec), *cautions),
    )


@contextmanager
def _speaking_of(composition: str, spec: AnalysisSpec) -> Iterator[None]:
    """An error about one of several compositions names it, and its remedies change it alone."""
    try:
        yield
    except CodaError as error:
        error.remedies = tuple(spec.remedy_for(composition, each) for each in error.remedies)
        if composition:
            error.args = (f"{composition}: {error}",)
            error.on_screen = f"{composition}: {error.on_screen}"
        raise


def _notes(compositions: Mapping[str, Composition]) -> list[str]:
    """A note that every composition has is about the table, and is given once."""
    counts = Counter(note for each in compositions.values() for note in each.notes)
    named = (
        note if counts[note] == len(compositions) else f"{name or 'Response'}: {note}"
        for name, each in compositions.items()
        for note in each.notes
    )
    return list(dict.fromkeys(named))


def _cautions(compositions: Mapping[str, Composition], spec: AnalysisSpec) -> list[Caution]:
    return [
        Caution(caution.text, tuple(spec.remedy_for(name, remedy) for remedy in caution.remedies))
        for name, each in compositions.items()
        for caution in each.cautions
    ]


def _require_kept_rows(rows: RowFilter) -> None:
    if not len(rows.kept):
        raise CodaError("The table has no rows.")
    if not rows.kept.any():
        reasons = Accounting(len(rows.kept), tuple(rows.omissions)).reasons
        raise CodaError(
            f"No rows are left of {counted(len(rows.kept), 'row')}: {reasons}. "
            "Leave out the columns that are mostly empty."
        )


def _require_several_clusters(clusters: Ints | None, spec: AnalysisSpec) -> None:
    if clusters is not None and not clusters.any():
        raise CodaError(
            f"The cluster '{spec.cluster}' is the same in every row used, but clustered errors "
            "need several clusters. Choose another column.",
            [Remedy("Do not cluster", {"cluster": None})],
        )
