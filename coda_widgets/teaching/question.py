"""What all questions have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..api.result import Result
from ..names import UNLABELLED, Names
from ..spec import Spec


class Feedback(NamedTuple):
    """Whether an answer is right, and what to tell the student."""

    right: bool
    text: str


class Wording(NamedTuple):
    """A question that was written for the teacher: a `{}` in its pattern for each list of parts."""

    pattern: str
    sides: Sequence[Sequence[str]]

    def text(self, names: Names = UNLABELLED) -> str:
        return self.pattern.format(*(names.listing(side, most=len(side)) for side in self.sides))


@dataclass(frozen=True, kw_only=True)
class Question:
    """`why` is said after a right answer. A prediction gets one try, and `why` either way.

    An answer is plain JSON, so that it can be saved and judged again. `start` is always the fit
    of the analysis as the teacher set it.
    """

    text: str
    why: str = ""
    predict: bool = False
    wording: Wording | None = None

    # The control with which the answer is built; None where it is picked from `options`.
    control: ClassVar[str | None] = None

    @property
    def options(self) -> Sequence[str]:
        return ()

    def shown(self, names: Names) -> str:
        """With the parts' labels. Answers are filed under `text`, which no label changes."""
        return self.wording.text(names) if self.wording else self.text

    def validate(self, start: Result) -> None:
        """Refuse an analysis about which this cannot be asked."""

    def read(self, spec: Spec, start: Result) -> Any:
        """The answer that an analysis gives, if the question has a `control`."""
        raise NotImplementedError

    def _judge(self, answer: Any, start: Result) -> Feedback:
        raise NotImplementedError

    def check(self, answer: Any, start: Result) -> Feedback:
        """Judge an answer."""
        right, text = self._judge(answer, start)
        return Feedback(right, f"{text} {self.why}".strip() if right or self.predict else text)
