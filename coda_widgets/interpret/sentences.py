"""What each balance and the total mean, as a sentence in the user's names and units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..design.group_means import BETWEEN
from ..geometry.balance import Balance
from ..inference.verdicts import NO_EVIDENCE, UNCLEAR, YES
from ..models.model import Terms
from ..models.regression import Regression
from ..text import counted, level_text, listing, number, uncapitalised
from .outcome import Outcome
from .start import Start

_MOST_REPEATED = 70  # characters of names that a sentence says twice
_VERBS = {2.0: "Doubling", 3.0: "Tripling", 0.5: "Halving"}
_CLAIMS = {
    YES: "is associated with",
    UNCLEAR: "may or may not go with",
    NO_EVIDENCE: "shows no clear association: the best estimate is",
}


@dataclass(frozen=True)
class Sentence:
    """A sentence in three pieces, so that a page can stress the finding."""

    opening: str
    finding: str
    closing: str

    def __str__(self) -> str:
        return self.opening + self.finding + self.closing


def sentences(outcome: Outcome, effects: Terms, factor: float, start: Start) -> list[Sentence]:
    """One for each row of `term_effects`. After exploring, they quote Scheffé's intervals."""
    result = outcome.result
    link = outcome.link(start.with_covariates_held(), effects["log_parts"])
    ends = result.nested.family.scale.mean(link.values)
    place = {part: position for position, part in enumerate(result.names.each(result.parts))}
    found = []
    for row, log_parts in enumerate(effects["log_parts"]):
        if effects["kind"][row] == "balance":
            balance = result.sbp.balances[row].shown(result.names)
            moves = _moves(result, balance, place, np.exp(log_parts - start.log_parts), start)
            change = f"{action(_ratio(balance), factor)} ({moves})"
            held = _held_by_balance(result, balance)
        else:
            change, held = _size_change(result, factor), _held(["the shares"], result)
        is_searched = result.spec.explored and effects["searched"][row]
        kind = "scheffe" if is_searched else "ci"
        estimate, low, high = (
            effects[name][row] for name in ("estimate", f"{kind}_low", f"{kind}_high")
        )
        verdict = effects["verdict"][row] if is_clear(outcome, low, high) else NO_EVIDENCE
        closing = f" ({uncertainty(outcome, estimate, low, high, kind == 'scheffe')})"
        if outcome.is_probability and not outcome.ratio:
            before, after = outcome.text(ends[0]), outcome.text(ends[row + 1])
            closing += f", from {before} to {after} at {start.label}"
        elif result.spec.curved:
            closing += f", starting from {start.label}"
        closing += f", {held}." if held else "."
        if setting := _setting(result):
            change = f"{setting}, {uncapitalised(change)}"
        if start.group_label:
            change = f"Where {start.group_label}, {uncapitalised(change)}"
        if verdict == YES and result.nested.calibration(result.main.name).is_near_separation:
            closing += " The data are nearly separated: trust this direction, not this size."
        if verdict == UNCLEAR:
            closing += f" This is unclear: {effects['doubt'][row]}."
        found.append(Sentence(f"{change} {_CLAIMS[verdict]} ", finding(outcome, estimate), closing))
    return found


def _setting(result: Regression) -> str:
    """Which rows a model with random intercepts compares, where that makes a difference."""
    if result.spec.random is None:
        return ""
    group = result.names(result.spec.random)
    if result.scope == BETWEEN:
        return f"From one {group}'s average to another's"
    if result.scope:
        return f"Within the same {group}"
    return "" if result.nested.family.scale.is_linear else f"For a given {group}"


def preamble(result: Regression) -> str:
    """What a reader needs to know before any of the sentences."""
    facts = ["These are associations between rows, not proof of cause."]
    if result.spec.within:
        group = result.names(result.spec.random)
        facts.append(
            f"An effect within groups compares rows of one {group}, so nothing that stays the same "
            "throughout a group can explain it. One between groups compares their averages, and "
            "has no such protection."
        )
    if any(len(sbp.parts) > 2 for sbp in result.partitions.values()):
        facts.append("A ratio of groups compares their geometric means.")
    if any(each.total.kind in ("sum", "subset") for each in result.each_composition()):
        facts.append("With this total, a balance's effect mixes shares with size.")
    facts += [
        f"{result.names(name)} is the sum of {_names(result.names.each(columns), 6)}."
        for name, columns in result.spec.merge.items()
        if name in result.parts
    ]
    if result.accounting.imputed:
        facts.append("Zeros were replaced, and the intervals treat the replacements as measured.")
    if result.nested.has_dropped_parts:
        facts.append(
            f"The intervals allow for all {result.nested.parts_tried} parts that were tried."
        )
    return " ".join(facts)


def action(subject: str, factor: float) -> str:
    """`Doubling x`, `Raising x by 10%`, `Multiplying x by 10`."""
    if factor in _VERBS:
        return f"{_VERBS[factor]} {subject}"
    if factor > 2:
        return f"Multiplying {subject} by {factor:,.10g}"
    return f"{'Raising' if factor > 1 else 'Lowering'} {subject} by {100 * abs(factor - 1):.6g}%"


def finding(outcome: Outcome, estimate: float) -> str:
    """`a rise of 4.21 in mean strength`, `a fall of 12.5% in the odds that retail is 1`."""
    if not outcome.ratio:
        size, result = _size(outcome, estimate), outcome.result
        if outcome.is_probability:
            size += " percentage points"
        else:
            size = result.names.amount(size, result.spec.response)
        return f"a {'rise' if estimate >= 0 else 'fall'} of {size} in {outcome.name}"
    subject = outcome.multiplied
    if (exposure := outcome.result.spec.exposure) is not None:
        subject += f" relative to {outcome.result.names(exposure)}"
    if estimate >= 3:
        return f"{number(estimate)} times {subject}"
    return f"a {'rise' if estimate >= 1 else 'fall'} of {_percent(estimate)} in {subject}"


def is_clear(outcome: Outcome, low: float, high: float) -> bool:
    """Whether an interval settles the direction of an effect."""
    nothing = 1 if outcome.ratio else 0
    return bool(low > nothing or high < nothing)


def uncertainty(
    outcome: Outcome, estimate: float, low: float, high: float, scheffe: bool = False
) -> str:
    """The interval of a `finding`."""
    name = f"{level_text(outcome.result.main.confidence)} {'Scheffé ' * scheffe}interval"
    if outcome.ratio:
        ratio, low_text, high_text = ratio_texts(estimate, low, high)
        levels = outcome.result.nested.response.levels or ()
        name = f"{outcome.ratio} {ratio}{' at this or any other cut' * (len(levels) > 2)}, {name}"
    elif is_clear(outcome, low, high):
        low_text, high_text = (_size(outcome, end) for end in sorted((abs(low), abs(high))))
    else:
        low_text = f"from a fall of {_size(outcome, low)}"
        high_text = f"a rise of {_size(outcome, high)}"
    return f"{name} not available" if math.isnan(low) else f"{name} {low_text} to {high_text}"


def ratio_texts(*ratios: float) -> list[str]:
    """A ratio and its bounds, with enough digits to tell them from 1 and from each other."""
    spread = np.nanmax([*ratios, 1]) - np.nanmin([*ratios, 1])
    if not 0 < spread < 0.5:
        return [number(ratio) for ratio in ratios]
    return [f"{ratio:.{min(1 - math.floor(math.log10(spread)), 8)}f}" for ratio in ratios]


def _size(outcome: Outcome, value: float) -> str:
    return number(abs(value) * (100 if outcome.is_probability else 1))


def _percent(factor: float) -> str:
    # A fall of 99.97% must not be rounded to 100%.
    digits = 3 if factor > 0.01 else min(1 - math.floor(math.log10(max(factor, 1e-300))), 8)
    return f"{number(100 * abs(factor - 1), digits)}%"


def _names(parts: Sequence[str], most: int = 4) -> str:
    return listing(parts, most=most if len(parts) <= most else most - 1, quote=False)


def _ratio(balance: Balance) -> str:
    ratio = f"the ratio of {_names(balance.numerator)} to {_names(balance.denominator)}"
    return ratio if balance.name is None else f"{ratio} (“{balance.name}”)"


def _moves(
    result: Regression, balance: Balance, place: dict[str, int], factors: Floats, start: Start
) -> str:
    """Which parts go up and which go down, and by how much."""
    moves = []
    is_long = max(len(balance.numerator), len(balance.denominator)) > 2
    is_wordy = sum(map(len, balance.parts)) > _MOST_REPEATED
    for side, word in ((balance.numerator, "former"), (balance.denominator, "latter")):
        names, move = _names(side), _move(factors[place[side[0]]])
        if is_wordy or (is_long and len(side) > 1):
            names = f"the {word}"
        if len(side) > 1:
            move = move if move == "unchanged" else f"each {move}"
        moves.append(f"{names} {move}")
    if result.total.kind != "geometric":
        others = place.keys() - set(balance.parts)
        if other := next(iter(others), None):
            names = other if len(others) == 1 else "each other part"
            moves.append(f"{names} {_move(factors[place[other]])}")
    if result.total.kind in ("geometric", "subset"):
        return ", ".join(moves)
    in_shares = result.total.kind == "none" and not result.composition.closed
    return f"{'in shares, ' * in_shares}at {start.label}: {', '.join(moves)}"


def _move(factor: float) -> str:
    if abs(factor - 1) < 1e-9:
        return "unchanged"
    return f"{'up' if factor > 1 else 'down'} {_percent(factor)}"


def _size_change(result: Regression, factor: float) -> str:
    total = result.total
    aside = f"and so {'their sum' if total.kind == 'sum' else 'overall size'}"
    if total.kind == "subset" and len(total.parts) < len(result.parts):
        aside = f"not only {_names(result.names.each(total.parts))}"
    return action(f"{every_part(result)} ({aside})", factor)


def every_part(result: Regression) -> str:
    return f"every part of {result.focus}" if result.focus else "every part"


def _held_by_balance(result: Regression, balance: Balance) -> str:
    total, others = result.total, len(result.parts) - len(balance.parts)
    if total.kind == "geometric":
        shown = result.names.each(result.parts) if others < 3 else []
        rest = [part for part in shown if part not in balance.parts]
        parts = rest if others < 3 else [f"the other {others} parts"]
        return _held([*parts, "overall size"], result)
    balances = ["the other balances"] * (len(result.parts) > 2)
    if total.kind == "sum" or result.composition.closed:
        return _held(["the sum of the parts", *balances], result)
    if total.kind == "subset":
        mean = "the geometric mean of " if len(total.parts) > 1 else ""
        return _held([*balances, mean + _names(result.names.each(total.parts))], result)
    held = _held(balances, result)
    return f"{held}{', but ' * bool(held)}with no allowance for size, whose effect may be mixed in"


def _held(fixed: list[str], result: Regression) -> str:
    covariates = [result.names(name) for name in result.spec.covariates if name != result.spec.by]
    fixed = fixed + [name for name in result.partitions if name != result.focus]
    fixed = fixed + (
        covariates if len(covariates) <= 3 else [counted(len(covariates), "covariate")]
    )
    return f"with {listing(fixed, most=9, quote=False)} held fixed" if fixed else ""
