"""What undo returns to."""

from dataclasses import dataclass

from ..spec import Spec
from .kinds import ModelSpec
from .search import Search


@dataclass(frozen=True)
class Step:
    """`search` is None for an analysis that has no `explored`."""

    spec: ModelSpec
    search: Search | None = None

    def counted(self) -> "Step":
        """This step, allowing for every part that has been tried by now."""
        if self.search is None or not isinstance(self.spec, Spec):
            return self
        return Step(self.search.counted_in(self.spec), self.search)

    def followed_by(self, spec: ModelSpec, declares: bool) -> "Step":
        """The step to `spec`, by which the user `declares` whether they explored, or does not."""
        if not (self.search and isinstance(self.spec, Spec) and isinstance(spec, Spec)):
            return Step(spec)
        search = self.search.following(self.spec, spec)
        return Step(spec, search.declaring(spec) if declares else search)
