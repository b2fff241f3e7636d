"""How an analysis is laid out: toolbar, sidebar, tabs of views, and the notes at the foot."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import traitlets

from ..data.columns import column_kind
from ..errors import CodaError
from ..page.base import intent
from ..page.block import group
from ..text import did_you_mean, listing
from . import blocks
from .analysis import Analysis, unexpected
from .blocks import Block, Blocks, Bound, Choice
from .context import Context, Draw, View


class Screen(Analysis):
    """An analysis with its page. Subclasses list what it holds; only what is visible is computed.

    `view` is the title of the visible view. `banners` are drawn above everything, and `fallbacks`
    under the message when there is no result; one that has nothing to say returns no blocks.
    """

    views: Sequence[View] = ()
    menus: Mapping[str, Draw] = {}
    fallbacks: Sequence[Draw] = ()
    banners: Sequence[Draw] = ()

    view = traitlets.Unicode()
    # How the user would write the table in Python.
    data_code = "data"

    def __init__(self, **traits: Any) -> None:
        self._options: defaultdict[Any, dict[str, Any]] = defaultdict(dict)
        self._last_in_tab: dict[str, str] = {}
        super().__init__(**traits)
        self.observe(lambda change: self.redraw(), ["view", "selected"])

    def _toolbar(self, ui: Context) -> Blocks:
        return []

    def _subtitle(self, ui: Context) -> Blocks:
        return []

    def _tools(self, ui: Context) -> Blocks:
        return []

    def _sidebar(self, ui: Context) -> Blocks:
        return []

    def is_complete(self) -> bool:
        """Whether the user has chosen enough for a failure to be an error, and not a prompt."""
        return self.data is not None

    @traitlets.default("view")
    def _first_view(self) -> str:
        return self.views[0].title

    @traitlets.validate("view")
    def _known_view(self, proposal: Any) -> str:
        titles = {view.tab: view.title for view in reversed(self.views)}
        titles |= {view.title: view.title for view in self.views}
        if proposal.value not in titles:
            raise CodaError(
                f"There is no view '{proposal.value}'.{did_you_mean(proposal.value, titles)} "
                f"Choose among {listing([view.title for view in self.views], most=40)}."
            )
        return titles[proposal.value]

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        self._options.clear()
        super().load(data, spec, **arguments)

    def _start(self, data: Any, spec: Any, given: Iterable[str]) -> None:
        """A constructor's last step: open `spec`, of which the call named the arguments `given`."""
        self.load(data, spec)

    def column_kinds(self) -> dict[str, str]:
        """Whether each column of the table is a "number", a "category" or "other"."""
        table = self.data
        if table is None:
            return {}
        return self._context("columns").cached(
            "kinds", self._state.fitter, lambda: {name: column_kind(table, name) for name in table}
        )

    def _context(self, owner: Any) -> Context:
        return Context(self, self._drawn_result(), self._options[owner])

    def _drawn_result(self) -> Any:
        return self._state.last_result

    def bound(self, name: str) -> Bound:
        """A trait, for a control to show and set."""
        return Bound(getattr(self, name), partial(setattr, self, name))

    def _draw(self, draw: Draw) -> list[Block]:
        """A view's blocks. If it fails it says so, and the rest of the page carries on."""
        ui = self._context(draw)
        try:
            return list(filter(None, draw(ui) or ()))
        except CodaError as error:
            return [blocks.note(error.on_screen, *ui.remedies(error.remedies))]
        except Exception as error:
            return [blocks.note(str(unexpected(error, "draw this view")), tone="error")]

    def _blocks(self) -> Blocks:
        history = self.history
        tools = [
            blocks.button("Undo", self.undo if history.can_undo else None, icon="undo"),
            blocks.button("Redo", self.redo if history.can_redo else None, icon="redo"),
            *(blocks.menu(name, partial(self._draw, draw)) for name, draw in self.menus.items()),
            *self._draw(self._tools),
        ]
        toolbar = [group("flow", self._draw(self._toolbar)), group("tools", tools)]
        banners = [block for draw in self.banners for block in self._draw(draw)]
        sidebar = self._draw(self._sidebar)
        body = [group("sidebar", sidebar) if sidebar else None, group("panel", self._panel())]
        sections = [
            group("toolbar", toolbar),
            *self._draw(self._subtitle),
            group("banners", banners) if banners else None,
            group("body", body),
            self._footer(),
        ]
        # The page asks for missing counts once this number has stopped changing.
        props = {"uncounted": self._redraws + 1} if self._uncounted() else {}
        return [Block("screen", props, sections, {"undo": self.undo, "redo": self.redo})]

    def _counts(self) -> dict[View, int | None]:
        """Each view's count for the current fit, or None while it is not known."""
        if self.result is None:
            return {}
        result = self._drawn_result()
        return self._context("counts").cached(
            "counts",
            result,
            lambda: {v: _count(v, result, wait=False) for v in self.views if v.applies(result)},
        )

    def _uncounted(self) -> list[View]:
        return [view for view, count in self._counts().items() if count is None]

    @intent
    def _finish_counts(self) -> None:
        for view in self._uncounted():
            self._counts()[view] = _count(view, self._drawn_result(), wait=True) or 0
        self.redraw()

    def _choice(self, label: str, views: Sequence[View]) -> Choice:
        """A tab, or a title in the second row, with the sum of its views' counts."""
        counts = {view: count for view in views if (count := self._counts().get(view))}
        counted = " and ".join(dict.fromkeys(view.counted for view in counts))
        return Choice(label, label, count=sum(counts.values()), counted=counted)

    def _panel(self) -> Blocks:
        result, ui = self._drawn_result(), self._context(None)
        messages = []
        if self.failure is not None:
            remedies = ui.remedies(self.failure.remedies)
            tone: Any = "error" if self.is_complete() else "info"
            messages.append(blocks.note(self.failure.on_screen, *remedies, tone=tone))
            messages += [block for draw in self.fallbacks for block in self._draw(draw)]
        if result is None:
            return [group("scroll", messages, label="Messages")]

        views = [view for view in self.views if view.applies(result)]
        shown = next((view for view in views if view.title == self.view), views[0])
        self._last_in_tab[shown.tab] = shown.title
        tabs = [
            self._choice(tab, [view for view in views if view.tab == tab])
            for tab in dict.fromkeys(view.tab for view in views)
        ]
        siblings = [self._choice(view.title, [view]) for view in views if view.tab == shown.tab]
        choice = Bound(shown.title, partial(setattr, self, "view"))
        content = [
            blocks.radios("View", choice, siblings) if len(siblings) > 1 else None,
            group("stack", self._draw(shown.draw), label=shown.title),
        ]
        if self.stale:
            messages.append(
                blocks.text("Out of date: below is the last fit that worked.", "strong")
            )
        cautions = [
            blocks.note(caution.text, *ui.remedies(caution.remedies), tone="caution")
            for caution in (() if self.stale else result.cautions)
        ]
        return [
            blocks.radios("Results", Bound(shown.tab, self._open_tab), tabs, style="tabs"),
            group("cautions", cautions) if cautions else None,
            group("scroll", [*messages, group("view", content, stale=self.stale)], label="Results"),
        ]

    def _open_tab(self, tab: str) -> None:
        views = [v.title for v in self.views if v.tab == tab and v.applies(self._drawn_result())]
        last = self._last_in_tab.get(tab)
        self.view = last if last in views else views[0]

    def _footer(self) -> Block | None:
        if self.result is None:
            return None
        accounting = str(self.result.accounting)
        notes = [blocks.text(note, "muted") for note in self.result.notes if note != accounting]
        return group("footer", [blocks.text(accounting, "strong"), *notes])

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        super().close()
        self._options.clear()


def _count(view: View, result: Any, *, wait: bool) -> int | None:
    """A count that fails shows nothing: the view says why when it is opened."""
    try:
        return view.count(result, wait)
    except CodaError:
        return 0
    except Exception as error:
        unexpected(error, f"count for {view.title}")
        return 0
