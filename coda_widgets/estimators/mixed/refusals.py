"""Groups that cannot have random intercepts, and why."""

import numpy as np

from ...arrays import Floats
from ...data.response import Response
from ...data.sample import Sample
from ...errors import CodaError, Remedy
from ...spec import Spec
from ...text import counted

NO_INTERCEPTS = Remedy("Use no random intercept", {"random": None, "within": False})
_NO_VARIATION = 1e-10  # the share of a column's variance


def require_repeated_rows(sample: Sample, response: Response, spec: Spec) -> None:
    grouping, name = sample.grouping, spec.random
    if len(grouping) == 1:
        problem = f"'{name}' is the same in every row used, so there is only one group."
    elif len(grouping) == len(sample):
        problem = (
            f"Every group of '{name}' has one row, so differences between groups cannot be told "
            "from those between rows."
        )
    elif not grouping.varies_within(response.values) and sample.offset is None:
        raise CodaError(
            f"'{response.name}' never varies within a group of '{name}', so the groups' intercepts "
            "would explain all of it. Give the table one row for each group, or use the groups as "
            "clusters.",
            [Remedy(f"Cluster by {name}", {**NO_INTERCEPTS.changes, "cluster": name})],
        )
    else:
        return
    raise CodaError(
        f"{problem} A random intercept needs a column whose values repeat, such as the person who "
        "was measured several times. Choose such a column, or use no random intercept.",
        [NO_INTERCEPTS],
    )


def require_nested_groups(sample: Sample, spec: Spec) -> None:
    if sample.clusters is not None and sample.grouping.varies_within(sample.clusters.astype(float)):
        raise CodaError(
            f"Some groups of '{spec.random}' have rows in several clusters of '{spec.cluster}', "
            "which are then not independent. Each group must lie in one cluster: if groups are "
            "numbered anew in each, give them names of their own.",
            [Remedy("Do without clusters", {"cluster": None})],
        )


def varying_within(within: Floats, rows: float) -> tuple[Floats, Floats]:
    """Which combinations of orthonormal columns vary within groups, and their sums of squares."""
    squares, axes = np.linalg.eigh(within)
    varies = squares > _NO_VARIATION * rows
    return axes[:, varies], squares[varies]


def require_enough_groups(groups: int, between: int) -> None:
    """`between` counts the coefficients that only differences between groups tell."""
    if groups <= between:
        raise CodaError(
            f"Too few groups: the model has {counted(between, 'coefficient')} that only "
            f"differences between groups can tell, so it needs at least {between + 1} groups, but "
            f"has {groups}. Leave out covariates that are the same throughout each group, merge "
            "parts, or add groups.",
            [NO_INTERCEPTS],
        )


def nothing_left_within() -> CodaError:
    return CodaError(
        "Within groups, the response follows exactly from the predictors, which leaves nothing to "
        "estimate the noise from. Use fewer parts or covariates, or add rows to the groups.",
        [NO_INTERCEPTS],
    )
