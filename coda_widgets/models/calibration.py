"""Which p-values and intervals suit a fit's design. No choice here looks at a p-value."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..estimators.fitted import Fitted
from ..inference.methods import Method, Overfitted, Satterthwaite, Textbook, is_accurate
from ..inference.sandwich import JointTest, Sandwich, suits_cr2
from ..inference.verdicts import Inference
from .covariance import StandardErrors


@dataclass(frozen=True, eq=False)
class Calibration:
    """The inference on one fit. `balances` reads a basis of its balances off the design."""

    fit: Fitted
    baseline: Fitted
    errors: StandardErrors
    balances: Floats

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.method, self.fit.robust, self._to_directions(self.fit.robust))

    @cached_property
    def method(self) -> Method:
        if self.errors.kind == "model" and (own := self.fit.own_method(self.errors.calibrated)):
            return own
        if not self.errors.calibrated:
            return self._textbook
        return self._of_likelihood() if self.errors.kind == "model" else self._of_sandwich

    @cached_property
    def is_near_separation(self) -> bool:
        return self.fit.is_near_separation(self.baseline)

    @property
    def _textbook(self) -> Textbook:
        return Textbook(self.errors.reference(self.fit))

    def _of_likelihood(self) -> Method:
        fit, inflation = self.fit, self.fit.inflation
        if is_accurate(inflation, 1):
            return self._textbook
        exaggeration = inflation if fit.has_latent_scale else 1.0
        overfitted = Overfitted(self._textbook.reference, inflation, exaggeration)
        return fit.profile(overfitted) if self.is_near_separation else overfitted

    @cached_property
    def _of_sandwich(self) -> Satterthwaite:
        fit, clusters = self.fit, self.fit.scores.clusters
        textbook: Textbook | None = self._textbook
        name, sandwich = "Satterthwaite", fit.robust
        if self.errors.kind == "cluster" and clusters is not None:
            name, textbook = "cluster jackknife", None
            sizes = np.bincount(clusters, fit.scores.frequencies)
            if self.errors.is_cr2 and suits_cr2(sizes, fit.cr2.units):
                name, sandwich = "CR2", fit.cr2
        searched = self._joint(sandwich, self.balances)
        return Satterthwaite(name, sandwich, self._to_directions(sandwich), searched, textbook)

    def test(self, inner: Fitted, tested: Floats, searched: int) -> dict[str, Any]:
        """The test against `inner`, which lacks what `tested` reads off the design.

        `searched` is the dimension of the space from which that was picked, or 0.
        """
        fit, df, is_model_based = self.fit, len(tested), self.errors.kind == "model"
        dimensions, gain = searched or df, fit.gain(inner, tested)
        if is_model_based:
            chi_square, reference, kind = usual = fit.test(inner, tested)
        else:
            chi_square = self.errors.textbook_estimates(fit).combine(tested).wald()
            reference, kind = self.errors.reference(fit).of_tests, "Wald"
        p_value, method = reference.joint_p_value(chi_square, dimensions), ""

        # The gain is inflated as the two models are on average, and a sandwich as the larger is.
        inflation = (fit.inflation + inner.inflation) / 2
        gain *= fit.inflation / inflation
        second = self.second_opinion(tested)
        p_robust = second.p_value(gain, dimensions, pooled=is_model_based)
        if self.errors.calibrated and is_model_based:
            p_value, method = fit.corrected_test(inner, tested, usual, dimensions) or (p_value, "")
        elif self.errors.calibrated:
            sandwich = self._of_sandwich.sandwich
            joint = second if sandwich is fit.robust else self._joint(sandwich, tested)
            p_value, method = self._of_sandwich.test(joint, gain, dimensions, p_value)

        factor, df_resid = reference.as_f(df)
        if np.isnan(chi_square * factor):
            p_value, p_robust, method = np.nan, np.nan, ""
        return {
            "statistic": chi_square * factor,
            "df": df,
            "df_resid": df_resid,
            "p_value": float(p_value),
            "kind": ", ".join(filter(None, [kind, method, "search counted" if searched else ""])),
            "p_robust": float(p_robust),
        }

    def second_opinion(self, tested: Floats) -> JointTest:
        return self._joint(self.fit.robust, tested)

    def _joint(self, sandwich: Sandwich, weights: Floats) -> JointTest:
        return JointTest.of(sandwich, self.fit.over_features(sandwich.units.root).combine(weights))

    def _to_directions(self, sandwich: Sandwich) -> Floats:
        return sandwich.from_root(self.errors.root(self.fit))
