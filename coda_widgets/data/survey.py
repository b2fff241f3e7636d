"""How a survey's rows were drawn. Rows that an analysis leaves out still belong to the design."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Mask
from ..errors import CodaError, Remedy
from ..spec import AnalysisSpec, Spec
from ..text import counted, listing
from .columns import categories
from .levels import require_level
from .spellings import level_key

OUTSIDE = "outside the subpopulation"
_YES_AND_NO = (("1", "0"), ("true", "false"), ("yes", "no"), ("y", "n"))
_MOST_REPEATED_CODES = 3  # so few clusters are numbered within strata, as in NHANES


@dataclass(frozen=True, eq=False)
class Strata:
    """A unit is a cluster, or else a row. A survey without strata has one."""

    of_unit: Ints  # the stratum of each unit in the analysis: 0, 1, 2, …
    sampled: Floats  # the number of units in each stratum, with those that were left out
    used: Floats  # and without them
    total: float  # units in the whole survey

    def __len__(self) -> int:
        return len(self.sampled)

    @property
    def df(self) -> int:
        """The design's degrees of freedom, as R's `degf` counts them."""
        return round(self.used.sum()) - len(self)

    @cached_property
    def score_factors(self) -> Floats:
        """By unit, what makes up for centring scores in each stratum instead of just once."""
        squared = self.sampled / (self.sampled - 1) * (self.total - 1) / self.total
        return np.sqrt(squared)[self.of_unit]


class Subpopulation(NamedTuple):
    level: Any
    rows: Mask


def read_subpopulation(table: pd.DataFrame, spec: AnalysisSpec) -> Subpopulation:
    name = str(spec.subpopulation_column)
    values = categories(table, name, "subpopulation")
    levels = values.categories.tolist()
    chosen: int | None
    if isinstance(spec.subpopulation, Mapping):
        chosen = require_level(spec.subpopulation[name], levels, name, "the subpopulation")
    elif (chosen := level_for_yes(levels)) is None:
        raise _unknown_level_error(name, levels)
    return Subpopulation(levels[chosen], values.codes == chosen)


def level_for_yes(levels: list[Any]) -> int | None:
    """Its position, if these levels are a yes and a no."""
    keys = [level_key(level) for level in levels]
    for yes, no in _YES_AND_NO:
        if yes in keys and set(keys) <= {yes, no}:
            return keys.index(yes)
    return None


def _unknown_level_error(name: str, levels: list[Any]) -> CodaError:
    example = levels[0] if levels else "yes"
    return CodaError(
        f"The subpopulation '{name}' holds {listing(levels, most=4) or 'nothing'}, not yes and "
        "no, so it does not say which rows belong. Choose the level that does.",
        [Remedy(f"Only {name} = {x}", {"subpopulation": {name: x}}) for x in levels[:4]],
        in_python=f"For example: subpopulation={{{name!r}: {example!r}}}.",
    )


def survey_design(
    grouping: Mapping[str, pd.Categorical],
    counts: Mapping[str, Floats],
    kept: Mask,
    spec: AnalysisSpec,
) -> tuple[Ints | None, Strata]:
    """The kept rows' clusters, numbered across strata, and the strata.

    `grouping` and `counts` hold the design's columns by role, over all rows of the table.
    """
    strata, clusters = grouping.get("strata"), grouping.get("cluster")
    stratum = np.zeros(len(kept), np.intp) if strata is None else strata.codes.astype(np.intp)
    is_sampled = stratum >= 0
    for role in counts.keys() & {"weights", "frequencies"}:
        is_sampled &= ~np.isnan(counts[role])

    if clusters is None:
        unit, of_unit = None, stratum[kept]
        cases = counts.get("frequencies")
        sampled = np.bincount(stratum[is_sampled], None if cases is None else cases[is_sampled])
        used = np.bincount(of_unit, None if cases is None else cases[kept], len(sampled))
    else:
        is_sampled &= clusters.codes >= 0
        codes = len(clusters.categories)
        nested = stratum * codes + clusters.codes
        unit, distinct = pd.factorize(nested[kept], sort=True)
        of_unit = distinct // codes
        sampled = np.bincount(pd.unique(nested[is_sampled]) // codes)
        used = np.bincount(of_unit, minlength=len(sampled))

    is_used = used > 0
    if strata is not None:
        _refuse_lone_units(strata.categories[: len(used)][is_used & (sampled < 2)], spec)
    elif clusters is not None and 1 < sampled[0] <= _MOST_REPEATED_CODES and isinstance(spec, Spec):
        _refuse_repeated_codes(int(sampled[0]), spec)
    renumbered = (np.cumsum(is_used) - 1)[of_unit]
    sizes = sampled[is_used].astype(float), used[is_used].astype(float)
    return unit, Strata(renumbered, *sizes, float(sampled.sum()))


def _refuse_lone_units(lone: pd.Index, spec: AnalysisSpec) -> None:
    if not len(lone):
        return
    unit = "row" if spec.cluster is None else f"cluster ('{spec.cluster}')"
    which = "the stratum" if len(lone) == 1 else "each of the strata"
    raise CodaError(
        f"In '{spec.strata}', {which} {listing(lone)} has a single {unit}, which shows nothing of "
        "the variation within it. If rows were removed from the table, put them back and choose "
        "a subpopulation instead. Otherwise merge such a stratum with a similar one."
    )


def _refuse_repeated_codes(count: int, spec: AnalysisSpec) -> None:
    raise CodaError(
        f"'{spec.cluster}' gives the survey only {counted(count, 'cluster')}, too few for its "
        "errors. Surveys such as NHANES number their clusters 1, 2, … within each stratum: if "
        "this one does, choose its strata too.",
        [Remedy("Do not cluster", {"cluster": None})],
        in_python="Name their column with strata=.",
    )
