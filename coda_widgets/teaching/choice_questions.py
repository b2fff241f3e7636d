"""Questions that are answered by picking an option."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..api.result import Result
from ..errors import CodaError
from ..geometry.sbp import SBP, Balance
from ..inference.verdicts import UNCLEAR, YES
from ..interpret.evidence import interval
from ..text import level_text, number
from .partition_questions import require_parts
from .question import Feedback, Question
from .total_question import TOTAL_NAMES

_POSITIVE, _NEGATIVE, _NO_SIGN = "Positive", "Negative", "No clear sign"
_SIGNS = (_POSITIVE, _NEGATIVE, _NO_SIGN, UNCLEAR)
_BOUNDS = ("ci_low", "ci_high", "scheffe_low", "scheffe_high")


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    """`replies` has what to say to each option, if anything."""

    replies: Mapping[str, str]
    answer: str

    @property
    def options(self) -> Sequence[str]:
        return list(self.replies)

    def _judge(self, answer: Any, start: Result) -> Feedback:
        verdict = "Right." if answer == self.answer else "Not this one."
        if self.predict and answer != self.answer:
            verdict = f"The answer is “{self.answer}”."
        return Feedback(answer == self.answer, f"{verdict} {self.replies.get(answer, '')}".strip())


@dataclass(frozen=True, kw_only=True)
class SignQuestion(Question):
    """The sign of a balance's coefficient, or without a `balance` of the total's."""

    balance: Balance | None
    scope: str | None = None

    @property
    def options(self) -> Sequence[str]:
        return _SIGNS

    def validate(self, start: Result) -> None:
        if self.balance:
            require_parts(self.balance.parts, start.parts)
        elif start.total.kind == "none":
            raise CodaError("A question is about the total, but this analysis has none.")
        if start.spec.within and self.scope is None:
            raise CodaError(
                f"“{self.text}” has one answer between groups and another within them. Give "
                "cw.ask.sign scope='between' or scope='within'."
            )
        if self.scope and not start.spec.within:
            raise CodaError(f"scope={self.scope!r} needs an analysis with random= and within=True.")

    def _judge(self, answer: Any, start: Result) -> Feedback:
        term = "t"
        if self.balance:
            start = start.with_sbp(partition_with(self.balance, start.parts))
            term = start.sbp.ids[[each.key for each in start.sbp.balances].index(self.balance.key)]
        position = start.terms["term"].index(f"{self.scope}:{term}" if self.scope else term)
        names = ("label", "estimate", "verdict", "doubt", "p_scheffe", *_BOUNDS)
        row = {name: start.terms[name][position] for name in names}
        sign = _POSITIVE if row["estimate"] > 0 else _NEGATIVE
        found = {YES: sign, UNCLEAR: UNCLEAR}.get(row["verdict"], _NO_SIGN)
        verdict = "Right." if answer == found else f"The data say “{found}”."
        return Feedback(answer == found, f"{verdict} {_evidence(row, start)}")


def _evidence(row: Mapping[str, Any], start: Result) -> str:
    """The numbers behind a coefficient's verdict."""
    searched = bool(start.spec.explored) and not math.isnan(row["p_scheffe"])
    bounds, kind = ("scheffe", "Scheffé interval") if searched else ("ci", "interval")
    text = (
        f"In the model as the exercise was set, with {TOTAL_NAMES[start.total.kind]}, the "
        f"estimate for {row['label']} is {number(row['estimate'])} "
        f"({level_text(start.spec.confidence)} {kind} "
        f"{interval(row[f'{bounds}_low'], row[f'{bounds}_high'])})."
    )
    if row["verdict"] == UNCLEAR:
        text += f" It has {row['doubt']}."
    return text


def partition_with(balance: Balance, parts: Sequence[str]) -> SBP:
    """A partition of `parts` that holds this balance."""
    rest = tuple(part for part in parts if part not in balance.parts)
    pair = (balance.numerator, balance.denominator)
    return SBP((pair, rest) if rest else pair)
