"""The questions that `cw.exercise` can ask.

Each takes its wording as `text`, and as `why` an explanation that follows the right answer.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from ..design.group_means import SCOPES
from ..errors import CodaError, invalid
from ..geometry.sbp import SBP, Balance
from ..geometry.totals import Total
from ..standard import column_names
from ..text import listing
from .choice_questions import ChoiceQuestion, SignQuestion
from .partition_questions import PartitionQuestion
from .question import Question, Wording
from .total_question import TotalQuestion, total_named

__all__ = ["balance", "choice", "partition", "sign", "total"]


def balance(
    numerator: Any, denominator: Any, text: str = "", *, why: str = "", directed: bool = False
) -> Question:
    """Build the balance of some parts against others: either way up, unless `directed`."""
    wanted = _balance(numerator, denominator)
    words = _words(text, "Build the balance that compares {} with {}.", wanted)
    return PartitionQuestion(**words, why=why, wanted=(wanted,), directed=directed)


def partition(sbp: Any, text: str, *, why: str = "", directed: bool = False) -> Question:
    """Build a partition, in any order. A group that `sbp` leaves unsplit may be split anyhow."""
    wanted = tuple(each for each in SBP(sbp).balances if not each.provisional)
    if not wanted:
        raise CodaError("That partition has no split of its own. Write it as nested pairs.")
    return PartitionQuestion(text=text, why=why, wanted=wanted, directed=directed)


def total(answer: str | Iterable[str] | None, text: str, *, why: str = "") -> Question:
    """Choose a total: "geometric", "sum", None, a list of parts, or "subset" for any subset."""
    if answer is None or answer in ("geometric", "sum", "subset", "none"):
        return TotalQuestion(text=text, why=why, wanted=total_named(answer))
    if isinstance(answer, str) or not (parts := column_names(answer)):
        raise CodaError(
            f"The answer must be 'geometric', 'sum', 'subset', None or a list of parts, not "
            f"{answer!r:.60}."
        )
    return TotalQuestion(text=text, why=why, wanted=Total("subset", parts))


def choice(
    text: str,
    options: Iterable[Any] | Mapping[Any, str],
    answer: Any,
    *,
    why: str = "",
    predict: bool = False,
) -> Question:
    """Pick one of `options`; a dict gives a reply to each.

    With `predict` there is one try, and the results are hidden until it is made.
    """
    replies = dict.fromkeys(column_names(options), "")
    if isinstance(options, Mapping):
        replies = {str(option): str(reply or "") for option, reply in options.items()}
    if len(replies) < 2:
        raise CodaError("A choice needs a list of at least two different options.")
    if str(answer) not in replies:
        raise CodaError(f"The answer '{answer}' is not among the options, {listing(replies)}.")
    return ChoiceQuestion(text=text, why=why, predict=predict, replies=replies, answer=str(answer))


def sign(
    numerator: Any = None,
    denominator: Any = None,
    text: str = "",
    *,
    why: str = "",
    scope: str | None = None,
) -> Question:
    """Predict the sign of a balance's coefficient or, without parts, of the total's.

    The results are hidden until the one try is made. The answer comes from the fit as the teacher
    set it: "No clear sign" if the interval includes zero, and "Unclear" if that is the
    coefficient's verdict. With `within=True`, `scope` is "between" or "within".
    """
    if scope is not None and scope not in SCOPES:
        raise invalid("scope", scope, "'between' or 'within'")
    where = f" {scope} groups" if scope else ""
    if numerator is None and denominator is None:
        text = text or f"Predict the sign of the total's coefficient{where}."
        return SignQuestion(text=text, why=why, predict=True, balance=None, scope=scope)
    wanted = _balance(numerator, denominator)
    words = _words(text, f"Predict the sign of the coefficient of {{}} over {{}}{where}.", wanted)
    return SignQuestion(**words, why=why, predict=True, balance=wanted, scope=scope)


def _balance(numerator: Any, denominator: Any) -> Balance:
    wanted = Balance(column_names(numerator), column_names(denominator))
    if not wanted.numerator or not wanted.denominator or len(set(wanted.parts)) < len(wanted.parts):
        raise CodaError("A balance needs at least one part on each side, and no part twice.")
    return wanted


def _words(text: str, pattern: str, wanted: Balance) -> dict[str, Any]:
    """The teacher's own text, or else the pattern with the balance's two sides."""
    if text:
        return {"text": text}
    wording = Wording(pattern, (wanted.numerator, wanted.denominator))
    return {"text": wording.text(), "wording": wording}
