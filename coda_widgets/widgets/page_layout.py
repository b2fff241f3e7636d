"""How an analysis is laid out: toolbar, sidebar, tabs of views, and the notes at the foot."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol, cast

from ..data.roles import NoResponseError
from ..errors import CodaError
from ..models.described import DescribedSample
from ..page.block import group
from ..state.analysis import AnalysisState
from ..state.failures import unexpected
from ..state.kinds import ModelResult, ResultT
from ..text import did_you_mean, listing
from . import blocks
from .blocks import Block, Blocks, Bound, Choice
from .context import App, Context, Draw, Value, View
from .looking import DATA_TAB, Looking

_Drawn = ModelResult | DescribedSample


class Contents(Protocol):
    """What an explorer puts on its page. Whatever has nothing to say returns no blocks."""

    analysis: AnalysisState
    views: Sequence[View]
    menus: Mapping[str, Draw]
    fallbacks: Sequence[Draw]
    banners: Sequence[Draw]

    def bound(self, name: str) -> Bound: ...

    def is_complete(self) -> bool: ...

    def drawn_result(self) -> ModelResult | None: ...

    def looking(self) -> Looking | None: ...

    def toolbar(self, ui: Context[Any, Any]) -> Blocks: ...

    def tools(self, ui: Context[Any, Any]) -> Blocks: ...

    def subtitle(self, ui: Context[Any, Any]) -> Blocks: ...

    def sidebar(self, ui: Context[Any, Any]) -> Blocks: ...

    def in_place_of_results(self, ui: Context[Any, Any]) -> Blocks: ...


class PageLayout:
    """Arranges an explorer's contents and keeps its views' options. It computes what shows."""

    def __init__(self, app: Contents) -> None:
        self._app, self._analysis = app, app.analysis
        self._options: defaultdict[Hashable, dict[str, Any]] = defaultdict(dict)
        self._last_in_tab: dict[str, str] = {}

    def forget(self) -> None:
        """Drop the views' options, and whatever they have cached."""
        self._options.clear()

    def forget_cached(self) -> None:
        """Keep the views' options, but have them work out everything again."""
        for owner in self._options:
            self._context(owner, None).forget_cached()

    def options_of(self, view: Draw) -> dict[str, Any]:
        return self._options[view]

    def cached(self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """`compute()`, kept while `key` stays equal."""
        return self._context(None, None).cached(name, key, compute)

    def _context(self, owner: Hashable, result: _Drawn | None) -> Context[Any, Any]:
        # Only what is drawn without a fit gets None, and the views need not check for it.
        return Context(cast(App, self._app), cast(ModelResult, result), self._options[owner])

    def _draw(self, draw: Draw, result: _Drawn | None = None) -> list[Block]:
        """A view's blocks. If it fails it says so, and the rest of the page carries on."""
        ui = self._context(draw, result or self._app.drawn_result())
        try:
            return list(filter(None, draw(ui) or ()))
        except CodaError as error:
            return [blocks.note(error.on_screen, *ui.remedies(error.remedies))]
        except Exception as error:
            return [blocks.note(str(unexpected(error, "draw this view")), tone="error")]

    def frame(self, number: int) -> Block:
        """The whole page. `number` tells this drawing of it from the last."""
        app, analysis, history = self._app, self._analysis, self._analysis.history
        tools = [
            blocks.button("Undo", analysis.undo if history.can_undo else None, icon="undo"),
            blocks.button("Redo", analysis.redo if history.can_redo else None, icon="redo"),
            *(blocks.menu(name, partial(self._draw, draw)) for name, draw in app.menus.items()),
            *self._draw(app.tools),
            Block("fill"),
        ]
        toolbar = [group("flow", self._draw(app.toolbar)), group("tools", tools)]
        banners = [block for draw in app.banners for block in self._draw(draw)]
        sidebar = self._draw(app.sidebar)
        panel = self._draw(app.in_place_of_results) or self._panel()
        body = [group("sidebar", sidebar) if sidebar else None, group("panel", panel)]
        sections = [
            group("toolbar", toolbar),
            *self._draw(app.subtitle),
            group("banners", banners) if banners else None,
            Block("body", {"hasSidebar": bool(sidebar)}, body),
            self._footer(banners),
        ]
        # The page asks for missing counts once this number has stopped changing.
        props = {"uncounted": number} if self._uncounted() else {}
        return Block("screen", props, sections, {"undo": analysis.undo, "redo": analysis.redo})

    def _counts(self) -> dict[View, int | None]:
        """Each view's count for the current fit, or None while it is not known."""
        result, views = self._app.drawn_result(), self._app.views
        if result is None or self._analysis.now.stale:
            return {}
        return self.cached(
            "counts",
            result,
            lambda: {v: _count(v, result, wait=False) for v in views if v.applies(result)},
        )

    def _uncounted(self) -> list[View]:
        return [view for view, count in self._counts().items() if count is None]

    def finish_counts(self) -> None:
        """Wait for the counts that take a while."""
        if (result := self._app.drawn_result()) is not None:
            for view in self._uncounted():
                self._counts()[view] = _count(view, result, wait=True) or 0

    def _choice(self, label: str, views: Sequence[View]) -> Choice:
        """A tab, or a title in the second row, with the sum of its views' counts."""
        known = self._counts()
        counts = {view: count for view in views if (count := known.get(view))}
        counted = " and ".join(dict.fromkeys(view.counted for view in counts))
        return Choice(label, label, count=sum(counts.values()), counted=counted)

    def _panel(self) -> Blocks:
        app, result = self._app, self._app.drawn_result()
        if looking := app.looking():
            return self._before_response(looking)
        messages = self._messages(self._analysis.now.failure)
        if result is None:
            return [group("scroll", messages, label="Messages")]
        views = [view for view in app.views if view.applies(result)]
        tabs = [
            self._choice(tab, [view for view in views if view.tab == tab])
            for tab in dict.fromkeys(view.tab for view in views)
        ]
        chosen = Bound(self._shown(views).tab, partial(self._open_tab, views))
        bar = blocks.radios("Results", chosen, tabs, style="tabs")
        return [bar, *self._results(views, result, messages)]

    def _before_response(self, looking: Looking) -> Blocks:
        """The question of the response on one tab, and the views of the data on another."""
        first, described = self._app.views[0], looking.described
        tab = DATA_TAB if looking.is_open else first.tab
        chosen = Bound(tab, partial(self._open_tab, [first, *looking.views]))
        tabs = {first.tab: "Choose a response", DATA_TAB: "Look at the data"}
        bar = blocks.radios("Results", chosen, tabs, style="tabs")
        if described is None:
            failure = looking.failure or self._analysis.now.failure
            is_said_by_tab = isinstance(failure, NoResponseError)
            messages = self._fallbacks() if is_said_by_tab else self._messages(failure)
            return [bar, group("scroll", messages, label="Messages")]
        views = [view for view in looking.views if view.applies(described)]
        return [bar, *self._results(views, described, [])]

    def _messages(self, failure: CodaError | None) -> list[Block]:
        if failure is None:
            return []
        remedies = self._context(None, None).remedies(failure.remedies)
        tone: Any = "error" if self._app.is_complete() else "info"
        return [blocks.note(failure.on_screen, *remedies, tone=tone), *self._fallbacks()]

    def _fallbacks(self) -> list[Block]:
        return [block for draw in self._app.fallbacks for block in self._draw(draw)]

    def _shown(self, views: Sequence[View]) -> View:
        title = self._app.bound("view").value
        return next((view for view in views if view.title == title), views[0])

    def _results(self, views: Sequence[View], result: _Drawn, messages: list[Block]) -> Blocks:
        """The view that is chosen among these, under any cautions and `messages`."""
        ui, shown, stale = self._context(None, result), self._shown(views), self._analysis.now.stale
        self._last_in_tab[shown.tab] = shown.title
        siblings = [self._choice(view.title, [view]) for view in views if view.tab == shown.tab]
        choice = Bound(shown.title, self._app.bound("view").set)
        content = [
            blocks.radios("View", choice, siblings) if len(siblings) > 1 else None,
            group("stack", self._draw(shown.draw, result), label=shown.title),
        ]
        if stale:
            out_of_date = blocks.text("Out of date: below is the last fit that worked.", "strong")
            messages = [*messages, out_of_date]
        cautions = [
            blocks.note(caution.text, *ui.remedies(caution.remedies), tone="caution")
            for caution in (() if stale else result.cautions)
        ]
        return [
            group("cautions", cautions) if cautions else None,
            group("scroll", [*messages, group("view", content, stale=stale)], label="Results"),
        ]

    def _open_tab(self, views: Sequence[View], tab: str) -> None:
        titles = [view.title for view in views if view.tab == tab]
        last = self._last_in_tab.get(tab)
        cast(App, self._app).view = last if last in titles else titles[0]

    def _footer(self, banners: Sequence[Block]) -> Block | None:
        """The rows used, and the notes that no banner has given already."""
        looking = self._app.looking()
        if (result := looking.described if looking else self._analysis.now.result) is None:
            return None
        accounting = str(result.accounting)
        said = " ".join([accounting, *(banner.props.get("text", "") for banner in banners)])
        notes = [blocks.text(x, "muted") for x in result.notes if x.removesuffix(".") not in said]
        return group("footer", [blocks.text(accounting, "strong"), *notes])


def view_title(views: Sequence[View], name: str) -> str:
    """The title of the view with this title, or of the first in the tab with this name."""
    titles = {view.tab: view.title for view in reversed(views)}
    titles |= {view.title: view.title for view in views}
    if name not in titles:
        raise CodaError(
            f"There is no view '{name}'.{did_you_mean(name, titles)} "
            f"Choose among {listing([view.title for view in views], most=40)}."
        )
    return titles[name]


def _count(view: View[ResultT], result: ResultT, *, wait: bool) -> int | None:
    """A count that fails shows nothing: the view says why when it is opened."""
    try:
        return view.count(result, wait)
    except CodaError:
        return 0
    except Exception as error:
        unexpected(error, f"count for {view.title}")
        return 0
