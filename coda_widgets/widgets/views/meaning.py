"""The model in words: the answers of the tests, and a sentence for each balance and the total."""

from functools import partial

from ...charts.theme import css_colour
from ...models.effects.answers import answers
from ...models.effects.moves import natural_factor, term_effects
from ...models.effects.outcome import Outcome
from ...models.effects.sentences import preamble, sentences
from ...models.effects.start import Start
from ...models.result import Result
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
        blocks.row(factors, levels, *interval_controls(ui)),
        *_sentences(ui, outcome, factor),
        blocks.text(preamble(result), "muted"),
    ]


def _answers(result: Result) -> Block:
    found = answers(result)
    cards = [
        finding(
            found[name]["question"],
            ["", f"{found[name]['answer']}. ", found[name]["evidence"]],
            key=f"test:{name}",
        )
        for name in ("composition", "total", "global")
        if name in found
    ]
    overall = blocks.details("Shares and size together", cards[2:]) if cards[2:] else None
    return blocks.stack(blocks.row(*cards[:2], fill=True), overall)


def _sentences(ui: Context, outcome: Outcome, factor: float) -> Blocks:
    start, shown = Start.centre(ui.result), ui.option("shown", _PAGE)
    effects = term_effects(outcome, factor, start)
    texts = sentences(outcome, effects, factor, start, ui.argument("scheffe").value)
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
