"""A teacher's questions about one analysis, and the marking of answers to them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from ..api.result import Result
from ..errors import CodaError
from ..geometry.sbp import SBP
from ..spec import Spec
from ..text import did_you_mean, listing
from .choice_questions import SignQuestion, partition_with
from .question import Feedback, Question

# Every try at each question, by the question's text.
Answers = Mapping[str, Sequence[Any]]

_NOTED = "Noted. The verdict comes once every prediction is made."

CONTROLS = ("partition", "total", "parts", "response", "family", "covariates", "design")
# What can be locked, for each argument of an analysis. Those not listed are its "design".
_CONTROL_OF = {name: name for name in CONTROLS} | {
    "sbp": "partition",
    "merge": "parts",
    "confidence": None,
    "explored": None,
    "labels": None,
    "units": None,
}


def control_of(argument: str) -> str | None:
    """The control that locks an argument of `fit`; None if it stays free."""
    return _CONTROL_OF.get(argument, "design") if argument in Spec.__dataclass_fields__ else None


class Exercise:
    """`start` is the fit that students start from; `locked` holds the controls that they lack.

    `own_start` says that the teacher chose its partition, so that no other may be tried.
    """

    def __init__(
        self,
        start: Result,
        questions: Question | Iterable[Question],
        lock: Iterable[str],
        own_start: bool = True,
    ) -> None:
        self.questions = _checked_questions(questions)
        self.locked = _checked_controls(lock)
        for question in self.questions:
            question.validate(start)
            if question.control in self.locked:
                raise CodaError(
                    f"The {question.control} is locked, but “{question.text}” needs it. Take it "
                    "out of lock=."
                )
        self.start = self._unsolved(start, own_start)

    def _unsolved(self, start: Result, own_start: bool) -> Result:
        """`start`, with a partition that suits the questions if the teacher gave none."""
        built = [question for question in self.questions if question.control]
        for sbp in self._starting_partitions(start, own_start):
            candidate = start.with_sbp(sbp)
            solved = [
                q for q in built if q.check(q.read(candidate.spec, candidate), candidate).right
            ]
            if not solved:
                return candidate
        argument = "sbp" if solved[0].control == "partition" else "total"
        raise CodaError(
            f"“{solved[0].text}” is answered before the student begins. Start from another "
            f"{argument}=."
        )

    def _starting_partitions(self, start: Result, own_start: bool) -> Iterator[SBP]:
        parts = start.parts
        if start.sbp != SBP.default(parts):
            yield start.sbp
            if own_start:
                return
        if not any(question.control == "partition" for question in self.questions):
            for question in self.questions:
                if isinstance(question, SignQuestion) and question.balance:
                    yield partition_with(question.balance, parts)
        for order in (parts, parts[::2] + parts[1::2]):
            for turn in range(min(len(parts), 4)):
                yield SBP.default(order[turn:] + order[:turn])

    def hides_results(self, answers: Answers) -> bool:
        """Whether a prediction is still to be made."""
        return any(q.predict and not answers.get(q.text) for q in self.questions)

    def feedback(self, question: Question, answers: Answers) -> Feedback | None:
        """What a student is told about a question's tries, if it has any."""
        if question.predict and answers.get(question.text) and self.hides_results(answers):
            return Feedback(False, _NOTED)
        return self._verdict(question, answers)

    def _verdict(self, question: Question, answers: Answers) -> Feedback | None:
        """That on a prediction's first try. Else on the right one, or failing that on the last."""
        tries = answers.get(question.text, ())
        verdict = None
        for answer in tries[:1] if question.predict else tries:
            verdict = question.check(answer, self.start)
            if verdict.right:
                break
        return verdict

    def marks(self, spec: Spec, answers: Answers, withhold: bool = False) -> pd.DataFrame:
        """A row a question. What `spec` has built counts, even if it was never handed in.

        With `withhold`, a prediction is neither right nor wrong yet.
        """
        rows, names = [], self.start.names
        for question in self.questions:
            feedback = self._verdict(question, answers)
            if question.control and not (feedback and feedback.right):
                feedback = question.check(question.read(spec, self.start), self.start)
            right: bool | None
            right, text = feedback or (False, "Not answered.")
            if withhold and question.predict and feedback:
                right, text = None, _NOTED
            tries = len(answers.get(question.text, ()))
            rows.append((question.shown(names), right, tries, names.in_message(text)))
        numbers = pd.RangeIndex(1, len(rows) + 1, name="number")
        return pd.DataFrame(rows, numbers, ["question", "right", "tries", "feedback"])


def _checked_questions(questions: Any) -> tuple[Question, ...]:
    listed = tuple(questions) if isinstance(questions, Iterable) else (questions,)
    if not listed or not all(isinstance(each, Question) for each in listed):
        raise CodaError("ask= takes a question made with cw.ask, or a list of them.")
    texts = [question.text for question in listed]
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise CodaError("Every question needs a text.")
    if len(set(texts)) < len(texts):
        raise CodaError("Two questions have the same text. Answers are saved by it: reword one.")
    return listed


def _checked_controls(lock: Iterable[str] | None) -> frozenset[str]:
    names = {lock} if isinstance(lock, str) else set(lock or ())
    for name in names.difference(CONTROLS):
        raise CodaError(
            f"There is no control '{name}' to lock.{did_you_mean(name, CONTROLS)} Choose among "
            f"{listing(CONTROLS, most=len(CONTROLS))}."
        )
    # Other parts would need another partition.
    return frozenset(names | {"parts"} if "partition" in names else names)
