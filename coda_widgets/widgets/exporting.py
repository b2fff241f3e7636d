"""The tables and charts that a page shows, as files."""

from collections.abc import Iterable, Sequence

from ..charts.plot import Plot
from ..errors import CodaError
from ..export.notes import standing_notes
from ..state.analysis import AnalysisState
from ..table import Table
from ..text import did_you_mean, listing, shortened
from .blocks import Block
from .looking import Looking

Shown = Table | Plot


def title_of(item: Shown) -> str:
    """A chart's title, or the first sentence of a table's caption."""
    return item.title if isinstance(item, Plot) else item.caption.split(". ")[0].rstrip(".")


def shown_in(drawn: Iterable[Block]) -> list[Shown]:
    return [block.content for block in drawn if isinstance(block.content, Table | Plot)]


def chosen(items: Sequence[Shown], title: str | None, suffix: str) -> list[Shown]:
    """By title or its first words. Without one: all for Word, or else the only one that suits."""
    if not items:
        raise CodaError("The page shows no table or chart. Set app.view to one that does.")
    if title is None and suffix == ".docx":
        return list(items)
    titles = [title_of(item) for item in items]
    if title is None:
        kind = Plot if suffix in (".png", ".svg") else Table
        found = [item for item in items if isinstance(item, kind)] or list(items)
    else:
        wanted = str(title).casefold()
        found = [item for item in items if title_of(item).casefold() == wanted][:1]
        found = found or [item for item in items if title_of(item).casefold().startswith(wanted)]
    if len(found) != 1:
        shown = listing([shortened(each, 60) for each in titles], most=12)
        hint = "" if title is None else did_you_mean(title, titles)
        raise CodaError(f"Say which one to export with title=.{hint} The page shows {shown}.")
    return found


def file_of(
    analysis: AnalysisState, looking: Looking | None, items: Sequence[Shown], suffix: str
) -> bytes:
    """Each states the rows behind it. Several make one Word file."""
    from ..export.items import item_file, word_file

    now = analysis.now
    if now.stale:
        raise CodaError("These results are out of date, so they are not exported. Mend the model.")
    source = looking.described if looking else now.result
    notes = [] if source is None else standing_notes(source)
    return word_file(items, notes) if suffix == ".docx" else item_file(items[0], suffix, notes)
