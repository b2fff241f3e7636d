"""Questions that are answered by building a partition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..api.result import Result
from ..errors import CodaError
from ..geometry.sbp import SBP, Balance
from ..spec import Spec
from ..text import did_you_mean, listing
from .question import Feedback, Question


def require_parts(named: Iterable[str], parts: Sequence[str]) -> None:
    """Refuse a question that names something other than the parts."""
    for name in named:
        if name not in parts:
            raise CodaError(
                f"A question names '{name}', which is not a part.{did_you_mean(name, parts)} "
                f"The parts are {listing(parts)}."
            )


@dataclass(frozen=True, kw_only=True)
class PartitionQuestion(Question):
    """Right when the partition holds every `wanted` balance, however it splits the other groups."""

    wanted: tuple[Balance, ...]
    directed: bool = False

    control = "partition"

    def validate(self, start: Result) -> None:
        require_parts((part for each in self.wanted for part in each.parts), start.parts)

    def read(self, spec: Spec, start: Result) -> Any:
        return spec.sbp and spec.sbp.to_dict()

    def _judge(self, answer: Any, start: Result) -> Feedback:
        if answer is None:
            return Feedback(False, "There is no partition yet.")
        sbp = SBP.from_dict(answer)
        needed = dict.fromkeys(part for each in self.wanted for part in each.parts)
        if absent := [part for part in needed if part not in sbp.parts]:
            return Feedback(False, f"Put {listing(absent)} back in the composition.")
        built = dict(zip(sbp.ids, sbp.balances, strict=True))
        ids = {balance.key: y for y, balance in built.items()}
        if lacking := [each for each in self.wanted if each.key not in ids]:
            found = len(self.wanted) - len(lacking)
            score = f"{found} of the {len(self.wanted)} balances in place. " if found else ""
            done = {each.key for each in self.wanted}
            open_ones = {y: balance for y, balance in built.items() if balance.key not in done}
            # The widest first: the narrower ones nest inside it.
            widest = max(lacking, key=lambda each: len(each.parts))
            return Feedback(False, score + _nearest_miss(widest, open_ones))
        found_ids = [ids[each.key] for each in self.wanted]
        flipped = [
            y
            for y, each in zip(found_ids, self.wanted, strict=True)
            if set(built[y].numerator) != set(each.numerator)
        ]
        names = listing(sorted(flipped), quote=False)
        if flipped and self.directed:
            return Feedback(False, f"The right parts, but upside down. Flip {names}.")
        text = "Right: every balance is in place."
        if len(found_ids) == 1:
            text = f"Right: {found_ids[0]} is {_in_words(built[found_ids[0]])}."
        if flipped:
            text += f" You have {names} the other way up, which changes only the sign."
        return Feedback(True, text)


def _in_words(balance: Balance) -> str:
    return f"{listing(balance.numerator)} over {listing(balance.denominator)}"


def _faults(wanted: Balance, built: Balance) -> tuple[list[str], list[str], list[str]]:
    """The parts that are on the wrong side, that are missing, and that do not belong."""
    top, bottom = set(wanted.numerator), set(wanted.denominator)
    crossed = [p for p in built.numerator if p in bottom]
    crossed += [p for p in built.denominator if p in top]
    kept = [p for p in built.parts if p in top | bottom and p not in crossed]
    return (
        min(crossed, kept, key=len),  # a balance may be either way up
        [part for part in wanted.parts if part not in built.parts],
        [part for part in built.parts if part not in top | bottom],
    )


def _nearest_miss(wanted: Balance, built: dict[str, Balance]) -> str:
    faults = {y: _faults(wanted, balance) for y, balance in built.items()}
    # Among equals, a balance that has all the parts: it is the one that separates them now.
    y = min(faults, key=lambda y: (sum(map(len, faults[y])), len(faults[y][1])))
    endings = ("on the wrong side", "missing from it", "not part of this comparison")
    said = [
        f"{listing(parts)} {'is' if len(parts) == 1 else 'are'} {ending}"
        for parts, ending in zip(faults[y], endings, strict=True)
        if parts
    ]
    return f"The nearest is {y}, {_in_words(built[y])}, but {'; '.join(said)}."
