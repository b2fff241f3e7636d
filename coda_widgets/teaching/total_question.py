"""The question that is answered by choosing a total."""

from dataclasses import dataclass
from typing import Any

from ..api.result import Result
from ..geometry.totals import Total
from ..spec import Spec
from ..text import listing
from .partition_questions import require_parts
from .question import Feedback, Question

TOTAL_NAMES = {
    "geometric": "the geometric total",
    "sum": "the sum",
    "subset": "a subset total",
    "none": "no total",
}


@dataclass(frozen=True, kw_only=True)
class TotalQuestion(Question):
    """A subset total without parts stands for any subset."""

    wanted: Total

    control = "total"

    def validate(self, start: Result) -> None:
        require_parts(self.wanted.parts, start.parts)
        if self.wanted.kind != "none":
            start.refit(total="geometric")  # closed rows have no total, and this says so

    def read(self, spec: Spec, start: Result) -> Any:
        if spec.total == "auto":
            return start.refit(total="auto").total.kind
        return list(spec.total) if isinstance(spec.total, tuple) else spec.total or "none"

    def _judge(self, answer: Any, start: Result) -> Feedback:
        is_subset = isinstance(answer, list)
        given = Total("subset", tuple(answer)) if is_subset else total_named(answer)
        aside = ""
        if set(given.parts) == set(start.parts):
            given, aside = Total("geometric"), "A subset of all the parts is the geometric total. "
        wanted = Total("geometric") if set(self.wanted.parts) == set(start.parts) else self.wanted
        if given.kind != wanted.kind:
            chosen = f"You chose {TOTAL_NAMES[given.kind]}. {given.consequence}"
            return Feedback(False, f"Not this total. {aside}{chosen}")
        if wanted.parts and set(given.parts) != set(wanted.parts):
            extra = [part for part in given.parts if part not in wanted.parts]
            fault = f"{listing(extra)} should not be in it" if extra else "it needs more parts"
            return Feedback(False, f"Not yet. It is a subset total, but {fault}.")
        return Feedback(True, f"Right: {TOTAL_NAMES[given.kind]}. {given.consequence}")


def total_named(name: str | None) -> Total:
    """The kind of total with this name, without its parts."""
    return Total("subset") if name == "subset" else Total.of(None if name == "none" else name, ())
