"""All the fits made so far on one sample, so that a change refits only the models it affects."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from ..cache import LruCache
from ..data.closed import find_complement
from ..data.limits import check_size
from ..data.sample import Sample, make_sample, sample_key
from ..design.columns import CollinearError, Columns, extended, orthonormal_columns
from ..design.design import Design, make_design
from ..design.inputs import Inputs
from ..errors import CodaError, Remedy
from ..estimators.estimator import Estimator
from ..estimators.families import choose_family
from ..estimators.fitted import Fitted
from ..estimators.newton import NotConvergedError
from ..estimators.support import arguments_in_use
from ..geometry.totals import Total
from ..spec import AnalysisSpec, Spec
from ..text import listing
from .covariance import StandardErrors
from .failures import (
    collinear_error,
    convergence_error,
    require_enough_rows,
    require_groups_to_compare,
)
from .hierarchy import Hierarchy, count_coefficients
from .nested import NestedModels

Progress = Callable[[str], None]
_CACHED_BYTES = 256e6


class TableFits:
    """The samples drawn from one table, and their recent fits.

    `table` comes from `as_table`. `progress` is called with a sentence at every step of a fit.
    """

    def __init__(self, table: pd.DataFrame, progress: Progress | None = None) -> None:
        self.table, self.progress = table, progress
        self._samples: LruCache[SampleFits] = LruCache(8, _CACHED_BYTES, lambda each: each.nbytes)

    def of_sample(self, spec: AnalysisSpec) -> "SampleFits":
        def prepare() -> SampleFits:
            self.report(f"Checking {len(self.table):,} rows…")
            return SampleFits(self.table, make_sample(self.table, spec))

        return self._samples.get(sample_key(spec), prepare)

    def nested(self, spec: Spec) -> NestedModels:
        return self.of_sample(spec).nested(spec, self.report)

    def report(self, text: str) -> None:
        if self.progress:
            self.progress(text)

    def __reduce__(self) -> tuple[type, tuple[pd.DataFrame]]:
        return type(self), (self.table,)


class SampleFits:
    """A sample, and the columns and fits of each design tried on it."""

    def __init__(self, table: pd.DataFrame, sample: Sample) -> None:
        self.sample, self._table, self._inputs = sample, table, Inputs.of(sample)
        self._sizeless: dict[str, str | None] = {}
        self._shared: LruCache[Columns] = LruCache(2)
        self._columns: LruCache[Columns] = LruCache(16)
        self._families: LruCache[tuple[Estimator, str | None]] = LruCache(32)
        self._responses: LruCache[_ResponseFits] = LruCache(8)
        self._nested: LruCache[NestedModels] = LruCache(32)
        self.descriptions: LruCache[Any] = LruCache(32)
        self._widest = sum(len(each.parts) for each in sample.all_compositions.values())

    @property
    def nbytes(self) -> int:
        """Roughly: the log parts, the design, and a few columns for totals and responses."""
        return 8 * len(self.sample) * (2 * self._widest + 12)

    def sizeless(self, name: str) -> str | None:
        """Why `total="auto"` gives a composition no total, if so."""
        if name not in self._sizeless:
            composition = self.sample.all_compositions[name]
            reason, spec = composition.sizeless, composition.recipe.spec
            is_open = not reason and spec.size is None and spec.closed is None
            if is_open and (others := find_complement(self._table, spec.sources)):
                reason = (
                    f"with {listing(others)} the parts add up to a constant, so their size only "
                    "mirrors what is left out"
                )
            self._sizeless[name] = reason
        return self._sizeless[name]

    def totals(self, spec: AnalysisSpec) -> dict[str, Total]:
        """The total that `spec` asks for, for each composition."""
        found = {}
        for name, wanted in spec.compositions.items():
            composition, choice = self.sample.all_compositions[name], wanted.total
            if choice == "auto":
                choice = None if self.sizeless(name) else "geometric"
            found[name] = Total.of(choice, composition.parts)
            if composition.closed and found[name].kind != "none":
                raise CodaError(
                    f"There is no size to put in a total{self.sample.of_whom(name)}, because "
                    f"{composition.sizeless}.",
                    [Remedy("Use no total", spec.for_composition(name, {"total": None}))],
                    in_python="Use total=None, or closed=False if the rows' sums really vary."
                    if isinstance(spec, Spec)
                    else "Use no total, or closed=False if the rows' sums really vary.",
                )
        return found

    def family(self, spec: Spec) -> tuple[Estimator, str | None]:
        """The family that `spec` asks for, and the reason if it was chosen automatically."""
        key = (spec.family, spec.levels is None, spec.estimator, *arguments_in_use(spec))
        return self._families.get(key, lambda: choose_family(self.sample, spec))

    def nested(self, spec: Spec, progress: Progress) -> NestedModels:
        """The models that `spec` calls for, fitting those that are new."""
        family, totals = self.family(spec)[0], self.totals(spec)
        coding = (family.name, family.variant, spec.levels, spec.event)
        dropped = len(spec.parts_taken_out)

        def assemble() -> NestedModels:
            errors = StandardErrors.of(spec, self.sample, family)
            fits = self._responses.get(coding, lambda: _ResponseFits(self.sample, family, spec))
            hierarchy = self._hierarchy(spec, totals, fits.intercepts)
            try:
                found = fits.of(hierarchy, partial(self.columns, hierarchy.shared), progress, spec)
            except CollinearError as failure:
                raise collinear_error(failure, spec) from None
            baseline = found.pop("baseline")
            nested = NestedModels(
                family, fits.response, hierarchy, totals, errors, found, baseline, dropped
            )
            errors.estimates(nested.main)  # so that errors that cannot be had fail the fit
            return nested

        shape = tuple(totals.values()), spec.curved, spec.transforms, spec.within
        return self._nested.get((coding, shape, spec.cov_type, spec.inference, dropped), assemble)

    def _hierarchy(self, spec: Spec, totals: dict[str, Total], intercepts: int) -> Hierarchy:
        # Counted first, since the squares of many parts would be too many even to list.
        count = count_coefficients(self.sample, spec, totals)
        require_enough_rows(self.sample, count - 1 + intercepts, spec)
        if spec.within:
            require_groups_to_compare(self.sample, sum(x.kind != "none" for x in totals.values()))
        check_size(len(self.sample), 0, count)
        self._widest = max(self._widest, count * (3 if spec.curved or spec.by else 1))
        return Hierarchy.of(make_design(self.sample, spec, totals), totals)

    def columns(self, shared: Design, design: Design) -> Columns:
        """A design's columns. Its first terms take theirs from the `shared` design's."""
        whole = self._shared.get(shared, lambda: orthonormal_columns(shared, self._inputs))
        common = shared.common_start(design)
        if common == design:
            return whole.first(design)
        key = (shared, design)
        return self._columns.get(key, lambda: extended(whole.first(common), design, self._inputs))


class _ResponseFits:
    """The fits of one family to one coding of the response, by design."""

    def __init__(self, sample: Sample, family: Estimator, spec: Spec) -> None:
        self.response = family.read_response(sample, spec)
        self._fit = family.fitter(self.response, sample)
        self._remedies = family.remedies("separation", sample)
        self.intercepts = len(self.response.levels or ()) - 1 if family.has_thresholds else 1
        self._fits: LruCache[Fitted] = LruCache(32)

    def of(
        self,
        hierarchy: Hierarchy,
        columns: Callable[[Design], Columns],
        progress: Progress,
        spec: Spec,
    ) -> dict[str, Fitted]:
        """Every model, and the "baseline" without covariates either."""
        done: dict[Design, Fitted] = {}

        def make(name: str, design: Design) -> Fitted:
            own = columns(design)
            if hierarchy.is_classical_again(name):
                return done[hierarchy.designs["classical"]].on(own)
            # The largest fit so far whose columns lead this one's is the best start.
            starts = [each for each in done if hierarchy.shared.common_start(each) == each]
            starts = [each for each in starts if design.common_start(each) == each]
            inner = done[max(starts, key=lambda each: each.rank)] if starts else None
            title = {"baseline": "null", "classical": "full"}.get(name, name).replace("_", "-")
            tick = partial(progress, f"Fitting the {title} model to {len(own):,} rows…")
            try:
                return self._fit(own, inner, tick)
            except NotConvergedError as failure:
                raise convergence_error(failure, design, own, spec, self._remedies) from None

        designs = {"baseline": Design(hierarchy.shared.terms[:1]), **hierarchy.designs}
        for name in sorted(designs, key=hierarchy.fitting_order):
            key = (hierarchy.shared, designs[name])
            done[designs[name]] = self._fits.get(key, partial(make, name, designs[name]))
        return {name: done[design] for name, design in designs.items()}
