"""Find a few parts: the page that takes the place of the results while parts are searched."""

from collections.abc import Iterator
from functools import partial

from ...charts import selection as charts
from ...page.block import group
from ...selection.choice import Choice
from ...state.finder import Finder, Run
from ...text import counted
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context

_TITLE = "Find a few parts"
_FEW_PARTS, _FEW_ROWS_EACH = 8, 10
_HELD = 0.3
_PREVALENCES = {None: "any row"} | {x: f"{x:.0%} of rows" for x in (0.05, 0.1, 0.2, 0.5)}


def find_parts(ui: Context, finder: Finder) -> Blocks:
    """Nothing unless the finder is open."""
    name = ui.app.edited
    if not finder.is_open(name):
        return []
    if finder.is_too_wide(name):
        parts = counted(len(ui.app.spec.compositions[name].parts), "part")
        lead = blocks.text(f"{parts} are too many to fit at once.", "muted")
    else:
        lead = blocks.button("Back to the results", finder.close)
    head = blocks.row(blocks.heading(_TITLE), lead, *_scope(ui, finder))
    return [group("scroll", [blocks.stack(head, *_body(ui, finder, name))], label=_TITLE)]


def offer_to_find(ui: Context) -> Blocks:
    """Under the refusal of a fit that has few rows for each part, as when they separate them."""
    app = ui.app
    if app.data is None or not app.builder.offers_finding:
        return []
    if len(app.builder.parts) < max(_FEW_PARTS, len(app.data) / _FEW_ROWS_EACH):
        return []
    if app.response is None:
        return [blocks.text("With a response, you can search for the few parts that predict it.")]
    return [blocks.row(blocks.button(_TITLE, app.builder.on_find))]


def _scope(ui: Context, finder: Finder) -> Iterator[Block]:
    """Which parts are searched, where there is a choice."""

    def setting(name: str) -> Bound:
        return Bound(getattr(finder, name), partial(setattr, finder, name))

    if out := len(finder.taken_out()):
        label = f"Include the {counted(out, 'part')} taken out"
        yield blocks.toggle(label, setting("with_taken_out"))
    if finder.prevalence or ui.argument("zeros").value not in (None, "drop"):
        yield blocks.select("Parts present in", setting("prevalence"), _PREVALENCES)


def _body(ui: Context, finder: Finder, name: str) -> Blocks:
    if finder.is_cancelled:
        text = "The search was cancelled. Search again, or take parts out in the builder."
        waiting = blocks.note(text, blocks.button("Search", finder.resume, primary=True))
    elif (run := finder.run(name)).choice:
        return _found(ui, finder, run, run.choice)
    elif run.failure:
        remedies = ui.remedies(run.failure.remedies)
        waiting = blocks.note(run.failure.on_screen, *remedies, tone="caution")
    else:
        waiting = blocks.row(_progress(finder, run), blocks.button("Cancel", finder.cancel))
    return [waiting, _holdout_offer(ui)]


def _progress(finder: Finder, run: Run) -> Block:
    name = run.request.name

    def advance(slices: int) -> None:
        if slices == run.slices:  # or every view of the widget would add a chain of requests
            finder.advance(name)

    parts = counted(len(run.request.spec.compositions[name].parts), "part")
    props = {"text": f"Searching {parts}…", "share": run.share_done, "slices": run.slices}
    return Block("progress", props, handlers={"advance": advance})


def _holdout_offer(ui: Context) -> Block | None:
    """While no fit or search has shown the rows, some can still be kept for a test."""
    if ui.app.holdout or ui.app.analysis.search.seen():
        return None
    return blocks.row(
        blocks.button(
            f"Set {_HELD:.0%} of the rows aside", partial(setattr, ui.app, "holdout", _HELD)
        ),
        blocks.text(
            "What a search finds can be confirmed only on rows that it never saw.", "muted"
        ),
    )


def _found(ui: Context, finder: Finder, run: Run, choice: Choice) -> Blocks:
    found = choice.found
    steps = {charts.step_key(step): step for step in found.stops}
    path = blocks.chart(
        charts.path_plot(choice),
        on_click=lambda key: run.show(steps[key]),
        selected=charts.step_key(choice.step),
    )
    roc = charts.roc_plot(choice)
    notes = _notes(ui, choice)
    verdict = blocks.note(
        f"{choice.verdict} {choice.scores}", tone="good" if found.step else "info"
    )
    if len(steps) < 2:
        return [verdict, notes]
    return [
        verdict,
        blocks.row(path, blocks.chart(roc) if roc else None, fill=True),
        _slider(run, choice),
        _acceptance(finder, choice),
        blocks.chart(charts.parts_plot(choice, ui.names)) if choice.parts else None,
        notes,
    ]


def _notes(ui: Context, choice: Choice) -> Block | None:
    """Those that neither the banner nor the footer has."""
    said = ui.app.analysis.now.standing.exploring_notes()
    if result := ui.app.result:
        said += [str(result.accounting), *result.notes]
    own = [x for x in (str(choice.study.sample.accounting), *choice.notes) if x not in said]
    return blocks.text(" ".join(own), "muted") if own else None


def _slider(run: Run, choice: Choice) -> Block:
    stops = choice.found.stops
    place = Bound(stops.index(choice.step), lambda stop: run.show(stops[int(stop)]))
    readout = counted(len(choice.parts), "part")
    return blocks.slider("Number of parts", place, 0, len(stops) - 1, 1, readout=readout)


def _acceptance(finder: Finder, choice: Choice) -> Block:
    if not choice.parts:
        return blocks.text("Move the slider to see the parts that came closest.", "muted")
    label = f"Use these {len(choice.parts)} parts"
    hint = f"The rest go to the tray. Tests then allow for all {len(choice.study.tried):,} tried."
    if empty := choice.study.rows_without(set(choice.parts)):
        hint += f" A fit must leave out the {counted(empty, 'row')} with none of these parts."
    return blocks.row(
        blocks.button(label, partial(finder.accept, choice), primary=choice.found.step > 0),
        blocks.text(hint, "muted"),
    )
