"""How a holdout stands, in the words that the screen, the notes and the report share."""

from dataclasses import dataclass

from ...text import counted, listing
from .split import Split


@dataclass(frozen=True)
class Standing:
    """`seen` of the `held` rows have been explored, or share a group with one that has.

    The table has had `confirmations`, of so many different `analyses`.
    """

    split: Split | None = None
    rows: int = 0
    held: int = 0
    seen: int = 0
    confirmations: int = 0
    analyses: int = 0

    def exploring_notes(self) -> list[str]:
        if self.split is None:
            if not self.confirmations:
                return []
            return [f"Rows were once set aside, and are now in the fit. {self._times}"]
        return [f"{self._set_aside} are set aside for confirmation. {self._times}", *self.spoiled()]

    def confirming_notes(self) -> list[str]:
        return [
            f"This is a confirmation, with ordinary tests, on the {self._set_aside} that were set "
            f"aside. {self._times}"
        ]

    def confirming_cautions(self) -> list[str]:
        if self.analyses < 2:
            return self.spoiled()
        return [
            *self.spoiled(),
            f"{self.analyses} different analyses have been put to confirmation. Only one that was "
            "fixed before any such result was seen keeps its error rate: report them all.",
        ]

    def spoiled(self) -> list[str]:
        if not self.seen:
            return []
        which = "All" if self.seen == self.held else f"{self.seen:,} of"
        groups = self.split.by if self.split else ()
        how = f", or share {listing(groups)} with rows that were" if groups else ""
        return [
            f"{which} the {self.held:,} rows set aside have already been explored{how}, so a "
            "confirmation on them is not independent."
        ]

    @property
    def _set_aside(self) -> str:
        groups = self.split.by if self.split else ()
        whole = f" (whole groups of {listing(groups)})" if groups else ""
        return f"{self.held:,} of {self.rows:,} rows{whole}"

    @property
    def _times(self) -> str:
        if not self.confirmations:
            return "No confirmation has been run."
        return f"Confirmation has been run {counted(self.confirmations, 'time')} on this table."
