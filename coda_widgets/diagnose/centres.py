"""One composition's centre in each group of rows, and whether those centres differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from ..arrays import Floats, Ints, Mask
from ..data.composition import Composition
from ..errors import CodaError
from ..inference.centres import FEWEST_UNITS, MOST_MEANS, CentresTest, GroupMeans, units_in_groups
from ..inference.verdicts import SECOND_OPINION, Doubt
from ..models.described import DescribedSample
from ..models.doubts import Verdict, zeros_doubt
from ..models.rivals import RIVALS_OF_CENSORED, Variant, describe_variant, rival_variants
from ..text import counted, listing, p_phrase
from .marker import Marker

MOST_GROUPS = 50


@dataclass(frozen=True, eq=False)
class GroupCentres:
    """A row whose group is missing has the code −1, and counts in no group."""

    described: DescribedSample
    marker: Marker

    @classmethod
    def of(cls, described: DescribedSample, by: str) -> Self:
        marker = Marker.of(described, by)
        if (count := len(marker.groups.categories)) > MOST_GROUPS:
            raise CodaError(
                f"'{by}' has {count:,} different values, and at most {MOST_GROUPS} groups can be "
                "set side by side. Choose another column."
            )
        key = ("centres", described.focus, marker, described.spec.confidence)
        return described.remember(key, lambda: cls(described, marker))

    @property
    def levels(self) -> pd.Index:
        return self.marker.groups.categories

    @cached_property
    def codes(self) -> Ints:
        return self.marker.groups.codes.astype(np.intp)

    @cached_property
    def counts(self) -> Ints:
        """The cases in each group, whatever their survey weights."""
        return np.round(self._members(self._cases).sum(axis=1)).astype(np.intp)

    @property
    def ungrouped(self) -> int:
        return self.described.sample.observations - int(self.counts.sum())

    @cached_property
    def mean_logs(self) -> Floats:
        """Groups × parts."""
        members = self._members(self.described.sample.case_weights_or_ones)
        sums = [members @ logs for logs in self.described.composition.log_parts.T]
        return np.column_stack(sums) / members.sum(axis=1)[:, None]

    def _members(self, weights: Floats) -> sparse.csr_array:
        rows = np.flatnonzero(self.codes >= 0)
        shape = len(self.levels), len(self.codes)
        return sparse.csr_array((weights[rows], (self.codes[rows], rows)), shape=shape)

    @property
    def _cases(self) -> Floats:
        frequencies = self.described.sample.frequencies
        return np.ones(len(self.codes)) if frequencies is None else frequencies

    @property
    def _clusters(self) -> Ints | None:
        """Rows that would share a random intercept are not independent either."""
        sample = self.described.sample
        if sample.clusters is None and sample.groups is not None:
            return sample.groups.codes
        return sample.clusters

    @property
    def unit(self) -> str:
        return "row" if self._clusters is None else "cluster"

    @cached_property
    def is_tested(self) -> Mask:
        """Whether each group is large enough to show its spread."""
        rows, clusters = self.codes >= 0, self._clusters
        clusters = None if clusters is None else clusters[rows]
        return units_in_groups(self.codes[rows], self._cases[rows], clusters) >= FEWEST_UNITS

    @cached_property
    def _obstacle(self) -> str:
        described, name = self.described, self.marker.name
        own = described.spec.compositions[described.focus]
        if name in own.sources:
            return f"'{name}' is a part, so its groups differ by construction."
        if self.is_tested.sum() < 2:
            return f"It takes two groups of {counted(FEWEST_UNITS, self.unit)} or more."
        if self.is_tested.sum() * (len(own.parts) - 1) > MOST_MEANS:
            return f"Groups times balances are more than {MOST_MEANS:,}. Merge parts or groups."
        return ""

    @cached_property
    def test(self) -> CentresTest | None:
        """Of the shares alone, so no partition or total changes it. None if there can be none."""
        return None if self._obstacle else self._test(self.described.composition)

    @property
    def remark(self) -> str:
        """Why there is no test, or which groups it leaves out."""
        if self.test is None:
            return self._obstacle or "The shares do not vary within the groups."
        if self.is_tested.all():
            return ""
        small = listing(self.levels[~self.is_tested], most=4, quote=False)
        return f"The test leaves out {small}, with fewer than {counted(FEWEST_UNITS, self.unit)}."

    def _test(self, composition: Composition) -> CentresTest | None:
        renumbered = np.append(np.where(self.is_tested, np.cumsum(self.is_tested) - 1, -1), -1)
        groups, clusters = renumbered[self.codes], self._clusters
        rows, weights = groups >= 0, self.described.sample.survey_weights
        return GroupMeans.of(
            (composition.log_parts @ linalg.helmert(len(composition.parts)).T)[rows],
            groups[rows],
            np.ones(rows.sum()) if weights is None else weights[rows],
            self._cases[rows],
            None if clusters is None else clusters[rows],
        ).test()

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.of(self.test.p_value if self.test else np.nan, self._level, self._doubt)

    @property
    def _level(self) -> float:
        return 1 - self.described.spec.confidence

    def _doubt(self) -> Doubt | None:
        assert self.test is not None
        if self.test.p_robust >= self._level:
            return Doubt(
                f"{SECOND_OPINION} {p_phrase(self.test.p_robust)}",
                f"With so few {self.unit}s in a group, skewed shares could give this by chance.",
                f"Add {self.unit}s, or merge small groups.",
            )
        composition = self.described.composition
        could_be_censored = composition.recipe.spec.zeros in RIVALS_OF_CENSORED
        for variant in rival_variants(could_be_censored) if composition.imputed else ():
            if (rival := self._rival(variant)) and rival.p_value >= self._level:
                finding = f"{p_phrase(rival.p_value)} {describe_variant(variant)}"
                return zeros_doubt(finding, could_be_censored)
        return None

    def _rival(self, variant: Variant) -> CentresTest | None:
        """The test with other values in place of the zeros."""
        described = self.described
        if not isinstance(variant, str):
            return self._test(described.composition.with_imputed_times(variant))
        spec = described.spec
        try:
            changed = spec.replace(**spec.for_composition(described.focus, {"zeros": variant}))
            return self._test(
                described.fitter.of_sample(changed).sample.compositions[described.focus]
            )
        except CodaError:
            return None
