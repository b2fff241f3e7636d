"""The model in words: the answers of the tests, and a sentence for each balance and the total."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...api.result import Result
from ...design.terms import named, plain_key
from ...interpret.answers import answers
from ...interpret.moves import natural_factor, term_effects
from ...interpret.outcome import Outcome
from ...interpret.questions import in_reading_order, question
from ...interpret.sentences import preamble, sentences
from ...interpret.start import Start
from ...page.theme import css_colour
from ...text import p_phrase
from .. import blocks
from ..blocks import Block, Blocks
from ..blocks.findings import finding
from ..context import Context
from .groups import in_chosen_group
from .intervals import factor_control, interval_controls
from .levels import outcome_control

_PAGE = 60


def meaning(ui: Context) -> Blocks:
    ui, groups = in_chosen_group(ui)
    result = ui.result.unfocused()
    factor, factors = factor_control(ui, natural_factor(result))
    outcome, levels = outcome_control(ui)
    unmoved = (result.nested, result.spec.confidence)
    return [
        ui.cached("answers", unmoved, lambda: _answers(result)),
        blocks.row(*remedies) if (remedies := _remedies(ui)) else None,
        blocks.row(groups, factors, levels, *interval_controls(ui)),
        *(
            card
            for each in result.each_composition()
            for card in _side_by_side(ui, replace(outcome, result=each), factor)
        ),
        blocks.text(preamble(result), "muted"),
    ]


def doubt_notes(ui: Context) -> list[Block]:
    """Why the first "Unclear" is one, with what can be done about it."""
    result = ui.result
    for name in in_reading_order(result):
        if doubt := result.verdict(name).doubt:
            first = p_phrase(result.nested.tests[name]["p_value"])
            text = f"{question(result, name)} Unclear: {first}, but {doubt.finding}."
            culprit = f" It is {doubt.culprit}." if doubt.culprit else ""
            return [blocks.note(f"{text} {doubt}{culprit}", *ui.remedies(doubt.remedies))]
    return []


def _remedies(ui: Context) -> list[Block]:
    doubts = (ui.result.verdict(name).doubt for name in in_reading_order(ui.result))
    by_label = {each.label: each for doubt in doubts if doubt for each in doubt.remedies}
    return ui.remedies(by_label.values())


def _answers(result: Result) -> Block:
    found = answers(result)
    cards = [
        finding(
            found[name]["question"],
            ["", f"{found[name]['answer']}. ", found[name]["evidence"]],
            key=f"test:{name}",
        )
        for name in in_reading_order(result)
    ]
    # The global test comes last, unless it is the one about shares.
    together = [cards.pop()] if in_reading_order(result)[0] != "global" else []
    rows = [blocks.row(*cards[first : first + 2], fill=True) for first in range(0, len(cards), 2)]
    return blocks.stack(*rows, blocks.details(_together(result), together) if together else None)


def _together(result: Result) -> str:
    return "Shares and size together" if len(result.each_reading()) == 1 else "All together"


def _side_by_side(ui: Context, outcome: Outcome, factor: float) -> Blocks:
    """Each term's card; or its two, between and within groups."""
    shown, hidden = ui.option("shown", _PAGE), 0
    scopes = [_cards(ui, replace(outcome, result=x), factor) for x in outcome.result.each_scope()]
    for row, cards in enumerate(zip(*scopes, strict=True)):
        is_always_shown, _ = cards[0]
        if row >= shown.value and not is_always_shown:
            hidden += 1
        elif len(cards) == 1:
            yield cards[0][1]
        else:
            yield blocks.row(*(card for _, card in cards), fill=True)
    if hidden:
        more = partial(ui.options.__setitem__, "shown", shown.value + _PAGE)
        yield blocks.button(f"Show more ({hidden} to go)", more)


def _cards(ui: Context, outcome: Outcome, factor: float) -> Iterator[tuple[bool, Block]]:
    """With each, whether it is shown however long the list."""
    start = Start.centre(outcome.result)
    effects = term_effects(outcome, factor, start)
    for row, sentence in enumerate(sentences(outcome, effects, factor, start)):
        key = plain_key(effects["key"][row], outcome.result.scope)
        is_balance, is_selected = effects["kind"][row] == "balance", key == ui.app.selected
        card = finding(
            effects["label"][row],
            [sentence.opening, sentence.finding, sentence.closing],
            key=key,
            term=effects["term"][row].removeprefix(named(outcome.result.scope, "")),
            colour=css_colour(key) if is_balance else None,
            tag="this change goes beyond the data" if effects["outside"][row] else "",
            selected=is_selected,
            on_click=partial(ui.select, key) if is_balance else None,
        )
        yield is_selected or not is_balance, card
