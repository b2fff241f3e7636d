"""Refusals and faults, as an analysis reports them."""

import warnings
from collections.abc import Collection

import pandas as pd

from ..errors import CodaError
from ..models.idle import refuse_idle
from .kinds import ModelSpec


def unexpected(error: Exception, doing: str) -> CodaError:
    """A fault of ours as something to show. The warning is for logs and tests."""
    message = f"Could not {doing} ({type(error).__name__}: {error})."
    warnings.warn(message, RuntimeWarning, stacklevel=2)
    return CodaError(message)


def refuse_idle_arguments(
    spec: ModelSpec, table: pd.DataFrame | None, stated: Collection[str]
) -> None:
    """As a fit would, except that detection limits may wait for a replacement to be chosen."""
    if "detection_limits" in stated:
        spec = spec.replace(zeros="censored")
    refuse_idle(spec, table, stated)
