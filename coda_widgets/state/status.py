"""An analysis at one moment: its specification, and what fitting that gave."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Generic

import pandas as pd

from ..errors import CodaError
from ..spec import Spec
from .holdout.standing import Standing
from .kinds import ResultT, SpecT, TableFitter
from .search import Search


@dataclass(frozen=True, eq=False)
class Status(Generic[SpecT, ResultT]):
    """It is replaced as a whole, so no part of it lags behind another.

    `result` is None when there is no fit: `failure` then says why, and `last_result` is the last
    that there was on this table. `pins` are results to compare with, by name. `holdout` is the
    share of rows set aside, which are empty in `data`; `standing` says what was seen of them.
    """

    spec: SpecT
    search: Search | None = None
    fitter: TableFitter[SpecT, ResultT] | None = None
    result: ResultT | None = None
    failure: CodaError | None = None
    last_result: ResultT | None = None
    pins: Mapping[str, ResultT] = field(default_factory=lambda: MappingProxyType({}))
    holdout: float | None = None
    standing: Standing = field(default_factory=Standing)

    @property
    def pinned(self) -> ResultT | None:
        """The last of the pins."""
        return next(reversed(list(self.pins.values())), None)

    @property
    def data(self) -> pd.DataFrame | None:
        return None if self.fitter is None else self.fitter.table

    @property
    def error(self) -> str | None:
        return None if self.failure is None else str(self.failure)

    @property
    def stale(self) -> bool:
        return self.result is None and self.last_result is not None

    @property
    def scheffe(self) -> bool:
        return isinstance(self.spec, Spec) and bool(self.spec.explored)
