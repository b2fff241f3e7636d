"""What a view is given, and how views are listed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar

from ..api.compositions import CompositionsResult
from ..api.result import Result
from ..errors import CodaError, Remedy
from ..models.compositions.spec import CompositionsSpec
from ..models.described import DescribedSample
from ..names import Names
from ..spec import Spec
from ..state.kinds import ModelResult, ModelSpec, ResultT
from . import blocks
from .blocks import Block, Blocks, Bound

Value = TypeVar("Value")
_Spec = TypeVar("_Spec", covariant=True)
_Result = TypeVar("_Result", covariant=True)
# A bare `Context` is that of a regression on compositions, as most views are.
_ViewedSpec = TypeVar("_ViewedSpec", bound=ModelSpec, default=Spec, covariant=True)
_ViewedResult = TypeVar(
    "_ViewedResult", bound=ModelResult | DescribedSample, default=Result, covariant=True
)


class App(Protocol[_Spec, _Result]):
    """An explorer or a model panel, as its views see it."""

    @property
    def spec(self) -> _Spec: ...

    @property
    def result(self) -> _Result | None: ...

    @property
    def failure(self) -> CodaError | None: ...

    @property
    def edited(self) -> str: ...

    def column_kinds(self) -> dict[str, str]: ...

    def is_complete(self) -> bool: ...

    def bound(self, name: str) -> Bound: ...

    def update(self, **changes: Any) -> None: ...

    def __getattr__(self, name: str) -> Any:
        """Any other trait, such as an argument of the analysis."""

    def __setattr__(self, name: str, value: Any) -> None: ...


@dataclass(frozen=True)
class Context(Generic[_ViewedSpec, _ViewedResult]):
    """A view's window on its analysis, `app`.

    `result` is the fit to draw, speaking of the composition in view. It is the last good one while
    `app.stale`, and is None only in menus, toolbars, banners and fallbacks. `options` outlast
    redraws, and belong to this view.
    """

    app: App[_ViewedSpec, _ViewedResult]
    result: _ViewedResult
    options: dict[str, Any]

    @property
    def names(self) -> Names:
        """What people call the columns, also where there is no result."""
        return self.app.names

    def option(self, name: str, default: Any, among: Collection[Any] | None = None) -> Bound:
        """One of the view's own settings. It falls back to `default` while not `among` those."""
        value = self.options.get(name, default)
        if among is not None and value not in among:
            value = default
        return Bound(value, partial(self.options.__setitem__, name))

    def argument(self, name: str) -> Bound:
        """A trait of the analysis: a field of its specification, `selected` or `scheffe`.

        Where each composition has its own value, it is that of the one in view.
        """
        return self.app.bound(name)

    def cached(self, name: str, key: Any, compute: Callable[[], Value]) -> Value:
        """`compute()`, kept while `key` stays equal. `result.nested` outlasts partition edits."""
        slot = f"cached {name}"
        if slot not in self.options or self.options[slot][0] != key:
            self.options[slot] = (key, compute())
        return self.options[slot][1]

    def forget_cached(self) -> None:
        for slot in [slot for slot in self.options if slot.startswith("cached ")]:
            del self.options[slot]

    def select(self, key: str) -> None:
        """Select a balance, or unselect it if it is selected: an `on_click` for charts."""
        self.app.selected = None if key == self.app.selected else key

    def remedies(self, remedies: Iterable[Remedy]) -> list[Block]:
        """A button for each remedy."""
        return [
            blocks.button(self._worded(each), partial(self.app.update, **each.changes))
            for each in remedies
        ]

    def _worded(self, remedy: Remedy) -> str:
        """Its words may name a column that it adds to an argument, or takes out of one."""
        now = [getattr(self.app.spec, argument, None) for argument in remedy.changes]
        return self.names.on_button(remedy.label, _texts_in([*remedy.changes.values(), *now]))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for each in value.items() if isinstance(value, Mapping) else value:
            yield from _texts_in(each)


CompositionsContext = Context[CompositionsSpec, CompositionsResult]
# That of a view which needs no fit.
DataContext = Context[Spec, DescribedSample]
Draw = Callable[[Context[Any, Any]], Blocks]


@dataclass(frozen=True)
class View(Generic[ResultT]):
    """A page of the panel. A tab with several views shows their titles as a second row.

    `count(result, wait)` is a number to show on the tab, of what `counted` names; 0 shows nothing.
    It may answer None, "not known yet". It is then asked once more, with `wait`, when the page has
    been drawn and the user has paused.
    """

    tab: str
    title: str
    draw: Draw
    applies: Callable[[ResultT], bool] = lambda result: True
    count: Callable[[ResultT, bool], int | None] = lambda result, wait: 0
    counted: str = "to look at"
