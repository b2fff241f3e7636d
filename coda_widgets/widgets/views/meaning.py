"""The model in words: the answers of the tests, and a sentence for each balance and the total."""

from functools import partial

from ...api.result import Result
from ...charts.theme import css_colour
from ...interpret.answers import answers
from ...interpret.moves import natural_factor, term_effects
from ...interpret.outcome import Outcome
from ...interpret.questions import question
from ...interpret.sentences import preamble, sentences
from ...interpret.start import Start
from ...text import p_phrase
from .. import blocks
from ..blocks import Block, Blocks
from ..blocks.findings import finding
from ..context import Context
from .intervals import factor_control, interval_controls
from .levels import outcome_control

_PAGE = 60


def meaning(ui: Context) -> Blocks:
    result = ui.result
    factor, factors = factor_control(ui, natural_factor(result))
    outcome, levels = outcome_control(ui)
    unmoved = (result.nested, result.spec.confidence)
    return [
        ui.cached("answers", unmoved, lambda: _answers(result)),
        blocks.row(*remedies) if (remedies := _remedies(ui)) else None,
        blocks.row(factors, levels, *interval_controls(ui)),
        *_sentences(ui, outcome, factor),
        blocks.text(preamble(result), "muted"),
    ]


def doubt_notes(ui: Context) -> list[Block]:
    """Why the first "Unclear" is one, with what can be done about it."""
    result = ui.result
    for name in _in_order(result):
        if doubt := result.verdict(name).doubt:
            first = p_phrase(result.nested.tests[name]["p_value"])
            text = f"{question(result, name)} Unclear: {first}, but {doubt.finding}."
            return [blocks.note(f"{text} {doubt}", *ui.remedies(doubt.remedies))]
    return []


def _remedies(ui: Context) -> list[Block]:
    doubts = (ui.result.verdict(name).doubt for name in _in_order(ui.result))
    by_label = {each.label: each for doubt in doubts if doubt for each in doubt.remedies}
    return ui.remedies(by_label.values())


def _in_order(result: Result) -> list[str]:
    return [name for name in ("composition", "total", "global") if name in result.nested.tests]


def _answers(result: Result) -> Block:
    found = answers(result)
    cards = [
        finding(
            found[name]["question"],
            ["", f"{found[name]['answer']}. ", found[name]["evidence"]],
            key=f"test:{name}",
        )
        for name in _in_order(result)
    ]
    overall = blocks.details("Shares and size together", cards[2:]) if cards[2:] else None
    return blocks.stack(blocks.row(*cards[:2], fill=True), overall)


def _sentences(ui: Context, outcome: Outcome, factor: float) -> Blocks:
    start, shown = Start.centre(ui.result), ui.option("shown", _PAGE)
    effects = term_effects(outcome, factor, start)
    texts = sentences(outcome, effects, factor, start)
    hidden = 0
    for row, (key, sentence) in enumerate(zip(effects["key"], texts, strict=True)):
        is_balance, is_selected = effects["kind"][row] == "balance", key == ui.app.selected
        if row >= shown.value and is_balance and not is_selected:
            hidden += 1
            continue
        yield finding(
            effects["label"][row],
            [sentence.opening, sentence.finding, sentence.closing],
            key=key,
            term=effects["term"][row],
            colour=css_colour(key) if is_balance else None,
            tag="this change goes beyond the data" if effects["outside"][row] else "",
            selected=is_selected,
            on_click=partial(ui.select, key) if is_balance else None,
        )
    if hidden:
        more = partial(ui.options.__setitem__, "shown", shown.value + _PAGE)
        yield blocks.button(f"Show more ({hidden} to go)", more)
