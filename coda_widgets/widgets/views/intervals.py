"""The controls that the views of estimates share: which intervals, and how large a change."""

from functools import partial

from ...models.advice import allowance_for_search
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context

_LEVELS = (0.8, 0.9, 0.95, 0.99)
_FACTORS = {1.01: "+1%", 1.1: "+10%", 1.25: "+25%", 1.5: "+50%", 2.0: "doubling", 10.0: "× 10"}
_FACTORS |= {0.9: "−10%", 0.5: "halving"}


def interval_controls(ui: Context) -> list[Block]:
    """The confidence level, and the switch to Scheffé's intervals."""
    confidence = ui.argument("confidence")
    levels = {level: f"{level * 100:g}%" for level in sorted({*_LEVELS, confidence.value})}
    controls = [blocks.select("Confidence", confidence, levels)]
    if not ui.result.nested.has_dropped_parts:
        return [*controls, blocks.toggle("Found by exploring", ui.argument("scheffe"))]
    return controls


def search_note(ui: Context) -> Blocks:
    """Above every view, once parts that were tried have been taken out."""
    result = ui.app.result
    if result is None or not result.nested.has_dropped_parts:
        return []
    out = ui.names.listing(result.spec.parts_taken_out, most=3)
    text = f"{allowance_for_search(result.nested)}, including {out}."
    if (search := ui.app.analysis.search) and search.is_on_record(result.spec.response):
        return [blocks.note(text)]
    forget = blocks.button("I chose these beforehand", partial(setattr, ui.app, "explored", False))
    return [blocks.note(text, forget)]


def interval_legend(ui: Context, *controls: Block, noun: str = "balance") -> Block:
    """What goes under a forest plot: any `controls`, those of the intervals, and which to trust."""
    advice = f"Trust the thick bars for a {noun} chosen beforehand, and the thin ones (Scheffé's) "
    advice += "for one found by exploring."
    if ui.result.spec.explored:
        advice = f"Trust the long bars (Scheffé's): they hold for all {noun}s at once."
    advice += " A filled dot is a clear effect"
    advice += "; a half one, or a “?”, unclear." if ui.result.nested.errors.calibrated else "."
    return blocks.stack(blocks.row(*controls, *interval_controls(ui)), blocks.text(advice, "muted"))


def factor_control(ui: Context, default: float) -> tuple[float, Block]:
    """The factor that the user chose for this view, and the list to choose it from."""
    factor: Bound = ui.option("factor", default)
    return factor.value, blocks.select("Change", factor, _FACTORS)
