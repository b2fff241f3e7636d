"""When each row was at risk of the event."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..spec import Spec
from .covariates import without_covariate


@dataclass(frozen=True, eq=False)
class Survival:
    """A row is at risk after its `entry`, if any, and up to its `time`."""

    time: Floats
    entry: Floats | None
    strata: pd.Categorical | None  # each has a baseline hazard of its own


def check_time_roles(table: pd.DataFrame, spec: Spec) -> None:
    """Refuse dates, and columns whose other role clashes with saying who is at risk when."""
    if spec.time is None:
        return
    for role, name in {"time": spec.time, "entry time": spec.entry}.items():
        if name in table.columns and table[name].dtype.kind == "M":
            raise CodaError(
                f"The {role} '{name}' holds dates, but must be a length of time, such as the days "
                "since follow-up began, or an age. Subtract the starting date from it.",
                in_python=f"For example: (data[{name!r}] - data['start']).dt.days.",
            )
    roles = {"time": "time", "entry": "entry time", "hazard_strata": "hazard stratum"}
    for argument, role in roles.items():
        if (name := getattr(spec, argument)) == spec.response:
            raise CodaError(
                f"'{name}' is both the response and the {role}. The response must be the column "
                "that says whether the event happened, such as 1 for a death and 0 for a row "
                "that was censored.",
                [Remedy(f"Use no {role}", {argument: None})],
            )
    if spec.time in (*spec.all_covariates, *spec.sources, spec.hazard_strata):
        raise CodaError(
            f"'{spec.time}' is the time to the event, so it cannot also explain that event. Take "
            "it out of its other role.",
            [without_covariate(spec, spec.time)] if spec.time in spec.all_covariates else [],
        )
    if spec.strata is not None and spec.weights is None and spec.hazard_strata is None:
        # Other survival software calls the hazard strata just "strata".
        raise CodaError(
            f"'{spec.strata}' is given as a survey's strata, which change only the standard "
            "errors, but there are no survey weights. For a baseline hazard in each level, make "
            "it the hazard strata. For a survey, choose its weights too, even if all are 1.",
            [Remedy("Use as hazard strata", {"strata": None, "hazard_strata": spec.strata})],
            in_python=f"Pass hazard_strata={spec.strata!r}, or add weights=.",
        )
    if spec.hazard_strata in spec.covariates and spec.hazard_strata != spec.by:
        raise CodaError(
            f"'{spec.hazard_strata}' gives the hazard strata, so it has no hazard ratio as a "
            "covariate. Use it in one way or the other.",
            [
                without_covariate(spec, str(spec.hazard_strata)),
                Remedy("Use no hazard strata", {"hazard_strata": None}),
            ],
        )
