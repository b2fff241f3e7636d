"""What an explorer can show of the data while no response is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import CodaError
from ..models.described import DescribedSample
from .context import View

DATA_TAB = "Data"


@dataclass(frozen=True)
class Looking:
    """The Data tab's `views`. Only while that is open are the rows read, or asked about."""

    views: Sequence[View]
    described: DescribedSample | None = None
    failure: CodaError | None = None

    @property
    def is_open(self) -> bool:
        return self.described is not None or self.failure is not None
