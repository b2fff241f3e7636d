"""What Firth's logit and MM regression share: both need a plain sample of independent rows."""

from collections.abc import Mapping

from ..data.sample import Sample
from ..standard import FrozenDict


def refusals(of_designs: str, of_robust_errors: str) -> Mapping[str, str]:
    """An estimator's `refuses`, given its two reasons."""
    designs = dict.fromkeys(["weights", "strata", "cluster"], of_designs)
    return FrozenDict(designs, cov_type=of_robust_errors)


def is_plain(sample: Sample) -> bool:
    """Whether it has no survey design, clusters or groups."""
    return sample.strata is None and sample.clusters is None and sample.groups is None
