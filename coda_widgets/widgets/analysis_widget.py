"""The base of the explorers and the model panel: an analysis, as traits and as a page."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, cast

import traitlets

from ..charts.plot import Plot
from ..errors import CodaError
from ..export.files import PathLike, write_whole
from ..geometry.sbp import SBP
from ..names import Names
from ..page.base import intent
from ..page.block import Block
from ..page.outlasting import OutlastingWidget
from ..scheduling import STATE_LOCK
from ..spec import Specification
from ..state.analysis import AnalysisState
from ..state.holdout.ledger import KERNEL_LEDGER
from ..state.kinds import Kind, ResultT, SpecT
from ..state.status import Status
from ..text import did_you_mean
from .blocks import Blocks, Bound
from .builder import SBPBuilder
from .composition_tabs import CompositionTabs, Editor, composition_with
from .context import App, Context, Draw, View
from .exporting import chosen, file_of, shown_in
from .looking import Looking
from .page_layout import PageLayout, view_title
from .saving import controls
from .saving.keeper import Keeper
from .saving.notebook import running_cell
from .state_traits import StateTrait, notify
from .total_selector import TotalSelector
from .views.opening import open_file

# The arguments of which each composition has its own, and which controls set for the one in view.
_OF_THE_TAB = ("size", "zeros", "closed", "total")


class AnalysisWidget(OutlastingWidget, Generic[SpecT, ResultT]):
    """A subclass that sets `_spec_type` gets a trait for each field of that specification.

    It holds the `analysis`, the layout of its page, a keeper of its work, and any tabs of builders.
    Subclasses list what the page shows: `banners` are drawn above everything, and `fallbacks` under
    the message when there is no result.

    `result` is None when there is no fit: `error` then says why, and `stale` whether the page still
    shows an earlier one. `view` is the title of the visible view, `selected` the key of the
    selected balance, and `editing` the name of the composition in view. `fill_window` is whether
    the page has left its cell for the whole window.
    """

    views: Sequence[View] = ()
    menus: Mapping[str, Draw] = {}
    fallbacks: Sequence[Draw] = ()
    banners: Sequence[Draw] = ()
    # Whether the page offers saving, and the notebook keeps the work and the last results.
    keeps_work: ClassVar[bool] = True
    # What the constructor takes besides the arguments of the specification.
    _settings = frozenset({"view", "editing", "fill_window", "layout", "state", "expect"})
    _spec_type: ClassVar[type[Specification]]
    _tabs: CompositionTabs | None = None

    data = StateTrait()
    spec = StateTrait()
    result = StateTrait(read_only=True)
    error = StateTrait(read_only=True)
    stale = StateTrait(read_only=True)
    view = traitlets.Unicode()
    selected = traitlets.Unicode(None, allow_none=True)
    editing = traitlets.Unicode(None, allow_none=True)
    fill_window = traitlets.Bool(False).tag(sync=True)
    _progress = traitlets.Unicode().tag(sync=True)
    _exports_blocks = traitlets.Bool(True).tag(sync=True)
    # For js/src/blocks/keeping.tsx.
    _tab_keys = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _draft = traitlets.Dict().tag(sync=True)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for field in dataclasses.fields(cls._spec_type) if "_spec_type" in vars(cls) else ():
            trait = StateTrait()
            trait.class_init(cls, field.name)
            setattr(cls, field.name, trait)

    def __init__(
        self, kind: Kind[SpecT, ResultT], data: Any, arguments: dict[str, Any], **traits: Any
    ) -> None:
        traits |= {name: arguments.pop(name) for name in self._settings & arguments.keys()}
        path, expect = traits.pop("state", None), traits.pop("expect", None)
        cell = running_cell()
        run, ledger = cell if self.keeps_work else None, KERNEL_LEDGER if any(cell) else None
        self.analysis = analysis = AnalysisState(kind, path, run, expect, ledger)
        if "holdout" in arguments:
            analysis.call_for_holdout(arguments.pop("holdout"))
        self.history, self.journal = analysis.history, analysis.journal
        spec = self._called_for(arguments)
        self._page = PageLayout(self)
        self.data_code = "data"  # how the user would write the table in Python
        if self.keeps_work:
            self.banners = [*self.banners, controls.banners]
        super().__init__(**traits)
        self._keeper = Keeper(self, analysis)
        analysis.subscribe(self._follow)
        analysis.progress.show = self._show_progress
        self.journal.on_news = self.redraw
        self.observe(self._open_selected, "selected")
        self.observe(lambda change: self.redraw(), ["view", "selected"])
        self.observe(lambda change: self.refresh(), "editing")
        try:
            self._start(data, spec, ["explored" if x == "scheffe" else x for x in arguments])
        except BaseException:
            self.close()
            raise

    def _called_for(self, arguments: Mapping[str, Any]) -> SpecT:
        """The specification that the constructor's arguments give."""
        return self.analysis.amended(self.analysis.spec, arguments)

    def _start(self, data: Any, spec: SpecT, given: Iterable[str]) -> None:
        self.analysis.open(data, spec, given)
        self._keeper.note_source(data)

    # The analysis.

    @property
    def failure(self) -> CodaError | None:
        """The exception behind `error`, with its remedies."""
        return self.analysis.now.failure

    @property
    def names(self) -> Names:
        """What the page calls the columns."""
        now = self.analysis.now
        key = now.fitter, now.spec.labels, now.spec.units, now.spec.merge
        return self._page.cached("names", key, lambda: now.spec.names(now.data))

    def column_kinds(self) -> dict[str, str]:
        """Whether each column of the table is a "number", a "category" or "other"."""
        return self.analysis.column_kinds()

    def update(self, **changes: Any) -> None:
        """Change several arguments at once, with one fit and one step to undo."""
        self.analysis.update(**changes)

    def load(self, data: Any, spec: SpecT | None = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        with STATE_LOCK:
            self._page.forget()
            self.analysis.load(data, spec, **arguments)
            self._keeper.note_source(data)

    def open_file(self, path: PathLike) -> None:
        """Open a file as an upload would: the screen asks about sheets, and shows any refusal.

        If the `state` file's work is on a file of this name, it is read as it was then.
        """
        with STATE_LOCK:
            open_file(cast(App, self), Path(path))

    def undo(self) -> None:
        """Go back to the analysis before the last change."""
        self.analysis.undo()

    def redo(self) -> None:
        """Take back an undo."""
        self.analysis.redo()

    def _follow(self, before: Status[SpecT, ResultT]) -> None:
        if before.standing.split != self.analysis.now.standing.split:
            self._page.forget()  # views may have kept what they drew from other rows
        elif (before.spec.labels, before.spec.units) != (self.spec.labels, self.spec.units):
            self._page.forget_cached()  # it holds the old wording
        self.refresh()
        notify(self, self.analysis, before)

    def _show_progress(self, text: str) -> None:
        self._progress = text
        if self._holding_sync:  # an intent holds back changes until it is done
            self.send_state("_progress")

    # Its compositions.

    @property
    def edited(self) -> str:
        """The name of the composition in view. That of a lone one, or of a response, is empty."""
        names = self.spec.composition_names
        return self.editing if self.editing and self.editing in names else names[0]

    @property
    def builder(self) -> SBPBuilder:
        """The builder in view."""
        return self._editor_in_view().builder

    @property
    def total_selector(self) -> TotalSelector:
        """The total selector of the composition in view."""
        return self._editor_in_view().total_selector

    def _editor_in_view(self) -> Editor:
        if self._tabs is None:
            raise AttributeError("A model panel has no builder or total selector: use cw.explore.")
        return self._tabs[self.edited]

    @traitlets.validate("editing")
    def _known_composition(self, proposal: traitlets.Bunch) -> str | None:
        name, known = proposal.value, self.spec.compositions
        if name and self.data is not None and name not in known:
            raise CodaError(f"There is no composition '{name}'.{did_you_mean(name, known)}")
        return name

    def _open_selected(self, _change: object) -> None:
        if (name := composition_with(self.spec.compositions, self.selected)) is not None:
            self.editing = name or None

    def bound(self, name: str) -> Bound:
        """A trait, for a control to show and set; or its value for the composition in view."""
        if name not in _OF_THE_TAB:
            return Bound(getattr(self, name), partial(setattr, self, name))
        edited = self.edited
        return Bound(
            getattr(self.spec.compositions[edited], name),
            lambda value: self.update(**self.spec.for_composition(edited, {name: value})),
        )

    # Its page.

    def options_of(self, view: Draw) -> dict[str, Any]:
        """What has been chosen in a view, for another that follows it."""
        return self._page.options_of(view)

    def is_complete(self) -> bool:
        """Whether the user has chosen enough for a failure to be an error, and not a prompt."""
        chosen = all(len(each.parts) > 1 for each in self.spec.compositions.values())
        return self.data is not None and chosen

    def drawn_result(self) -> ResultT | None:
        """What the views are given: the last fit that worked."""
        return self.analysis.now.last_result

    def looking(self) -> Looking | None:
        """What can be shown in place of a fit, if anything."""
        return None

    def toolbar(self, ui: Context[SpecT, ResultT]) -> Blocks:
        return []

    def tools(self, ui: Context[SpecT, ResultT]) -> Blocks:
        return controls.tools(ui) if self.keeps_work else []

    def subtitle(self, ui: Context[SpecT, ResultT]) -> Blocks:
        return []

    def sidebar(self, ui: Context[SpecT, ResultT]) -> Blocks:
        return []

    def in_place_of_results(self, ui: Context[SpecT, ResultT]) -> Blocks:
        return []

    @traitlets.default("view")
    def _first_view(self) -> str:
        return self.views[0].title

    @traitlets.validate("view")
    def _known_view(self, proposal: traitlets.Bunch) -> str:
        return view_title(self.views, proposal.value)

    def refresh(self) -> None:
        """Bring the page and the tabs' widgets up to date."""
        with STATE_LOCK:
            if self.comm is None:
                return
            compositions, tabs = self.spec.compositions, self._tabs
            renamed = tabs.follow_names(compositions) if tabs else {}
            in_view = renamed.get(self.editing or "", self.edited)
            if self.editing != (in_view or None):
                self.editing = in_view or None  # which refreshes
                return
            if tabs:
                tabs.fill(compositions, in_view)
            self.redraw()
            if tabs:
                tabs.close_retired()

    def _blocks(self) -> Blocks:
        return [self._page.frame(self._redraws + 1)]

    def preview(self, composition: str, sbp: SBP) -> dict[str, Any] | None:
        """The page as it would be with another partition of the same parts, which needs no fit."""
        if self.failure is not None:
            return None
        with self.analysis.imagining(**self.spec.for_composition(composition, {"sbp": sbp})):
            return self.sketch([self._page.frame(self._redraws)])

    @intent
    def _finish_counts(self) -> None:
        self._page.finish_counts()
        self.redraw()

    @intent
    def _fill(self, on: bool) -> None:
        self.fill_window = on

    def export(self, path: PathLike, title: str | None = None) -> Path:
        """Write a table or chart that the page shows now: the one whose `title` starts so.

        Either can be .docx, .xlsx, .csv, .md or .tex, and a chart also .png or .svg. Without a
        title, a .docx file gets all that are shown. For the report, use `result.export`.
        """
        with STATE_LOCK:
            suffix = Path(path).suffix.lower()
            items = chosen(shown_in(self._drawn.values()), title, suffix)
            return write_whole(path, file_of(self.analysis, self.looking(), items, suffix))

    @intent
    def _export_block(self, block: str, suffix: str) -> bytes:
        if not (items := shown_in(filter(None, [self._drawn.get(block)]))):
            raise CodaError("That is no longer on the page.")
        return file_of(self.analysis, self.looking(), items, suffix)

    # Keeping it.

    @property
    def state(self) -> Path | None:
        """The file that is kept saved, if there is one."""
        return self.journal.file.path if self.journal.file else None

    @property
    def save_error(self) -> CodaError | None:
        """Why changes are not reaching the `state` file."""
        return self.journal.error

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
        """Write the analysis, without its data, as JSON that `state=` restores.

        `path` is by default the `state` file. An analysis of the same table that the file holds is
        kept among its earlier ones. Any other content is refused, unless `overwrite` is set.
        """
        return self.analysis.save(path, overwrite=overwrite)

    def reload(self) -> None:
        """Take over the analysis that the `state` file holds now."""
        with STATE_LOCK:
            self.journal.reload()

    def call(self) -> str:
        """The code that opens this analysis again."""
        return self._keeper.call()

    def reopening_call(self) -> str | None:
        """The code that is shown under the last results, once the kernel is gone."""
        return None if self.data is None else self.call()

    def download_name(self) -> str:
        response = self.spec.response
        return f"{response if isinstance(response, str) else 'compositions'} analysis"

    @intent
    def _recall(self, draft: dict[str, Any]) -> None:
        self._keeper.recall(draft)

    def _ipython_display_(self) -> None:
        absence = "The interactive explorer needs a running notebook."
        self._show_with_stand_in(absence, wanted=self.keeps_work)

    def _stand_in_content(self) -> tuple[str, str]:
        return self._keeper.last_results("" if self.stale else self._pictures_html())

    def _specification(self, chart: Block) -> dict[str, Any]:
        from ..export.images import specification

        return specification(cast(Plot, chart.content))

    def __del__(self) -> None:
        if self.comm is not None:  # a constructor that refused its arguments made nothing to close
            self.close()

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        if self.comm is None:
            return
        if hasattr(self, "_keeper"):  # a refused trait leaves the constructor before that
            self._keeper.flush()
        super().close()
        self.analysis.close()
        self._page.forget()
        if self._tabs:
            self._tabs.close()
