"""Who may refuse a change to an analysis, or withhold its results, as an exercise does."""

from typing import Protocol

from ..errors import CodaError
from .kinds import ModelSpec
from .saving.work import Work


class Supervisor(Protocol):
    def approve(self, before: ModelSpec, after: ModelSpec) -> None:
        """Raise a `CodaError` if this change may not be made."""

    def approve_work(self, work: Work) -> None:
        """Raise a `CodaError` if this saved work cannot be used here."""

    def reason_to_withhold(self) -> CodaError | None:
        """Why nothing may be fitted for now, if so."""
