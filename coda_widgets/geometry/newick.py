"""A partition from a phylogeny in Newick format."""

import io
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import CodaError
from ..text import listing
from .balance import Balance, Group
from .suggest import Blocks, Splitter, joined
from .tree import halved, part_names

_START = re.compile(r"\ufeff?\s*(?:\[[^\]]*\]\s*)*\(")
# The format has no bare names with spaces, yet people write them. The parser would keep one word.
_QUOTED_OR_SPACED = re.compile(r"'[^']*'|\[[^\]]*\]|([^\s()\[\]':;,]+(?: +[^\s()\[\]':;,]+)*)")


def is_newick(text: str) -> bool:
    """Whether text starts as a tree does."""
    return bool(_START.match(text))


class Phylogeny:
    """A tree's nodes, numbered level by level so that every parent comes before its children."""

    def __init__(self, source: Any) -> None:
        nodes = [_root(_text(source))]
        self._parents = [0]
        self._tips: defaultdict[str, list[int]] = defaultdict(list)
        for number, node in enumerate(nodes):
            nodes += node.clades
            self._parents += [number] * len(node.clades)
        waiting, number_of = [nodes[0]], {id(node): number for number, node in enumerate(nodes)}
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.clades)
            if not node.clades and node.name:
                self._tips[node.name].append(number_of[id(node)])

    def splitter(
        self, parts: Group | None, merge: Mapping[str, Sequence[str]] | None = None
    ) -> tuple[Group, Splitter]:
        """The parts, by default every tip, and what splits them along the tree."""
        names = part_names(self._tips if parts is None else parts)
        sources = {part: (merge or {}).get(part, (part,)) for part in names}
        tips = self._find([name for part in names for name in sources[part]])
        node_of = {part: self._ancestor([tips[name] for name in sources[part]]) for part in names}
        return names, lambda blocks: self._split(blocks, node_of)

    def _find(self, names: list[str]) -> dict[str, int]:
        # In the format, an underscore stands for a space. Some programs write double quotes.
        loosely: defaultdict[str, list[int]] = defaultdict(list)
        for tip, nodes in self._tips.items():
            loosely[tip.strip('"').replace("_", " ")] += nodes
        found = {name: self._tips.get(name) or loosely[name.replace("_", " ")] for name in names}
        if absent := [name for name, nodes in found.items() if not nodes]:
            raise CodaError(
                f"The tree has no tip for {listing(absent)}. Its tips are "
                f"{listing(self._tips, most=3) or 'nameless'}. Name them as the parts are named."
            )
        if repeated := [name for name, nodes in found.items() if len(nodes) > 1]:
            raise CodaError(f"The tree has more than one tip for {listing(repeated)}. Keep one.")
        return {name: nodes[0] for name, nodes in found.items()}

    def _ancestor(self, nodes: list[int]) -> int:
        """The most recent that they have in common."""
        common = nodes[0]
        for node in nodes[1:]:
            while node != common:
                node, common = self._parents[max(node, common)], min(node, common)
        return common

    def _split(self, blocks: Blocks, node_of: Mapping[str, int]) -> list[Balance]:
        below: defaultdict[int, list[Group]] = defaultdict(list)  # the last child first
        for block in reversed(blocks):
            below[self._ancestor([node_of[part] for part in block])].append(block)
        balances = []
        for node in reversed(range(len(self._parents))):
            if sides := below.pop(node, [])[::-1]:
                balances += [Balance(sides[0], sides[1])] if len(sides) == 2 else halved(sides)
                below[self._parents[node]].append(joined(sides))
        return balances


def _text(source: Any) -> str:
    if isinstance(source, str) and is_newick(source):
        return source
    if not isinstance(source, str | os.PathLike):
        raise CodaError(f"Give a Newick tree as text or as the path of a file, not {source!r:.60}.")
    try:
        text = Path(source).expanduser().read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise CodaError(
            f"{str(source)!r:.80} is no Newick tree, which starts with a bracket, and cannot be "
            f"read as a file ({cause})."
        ) from error
    if not is_newick(text):
        raise CodaError(f"'{Path(source).name}' is no Newick tree, which starts with a bracket.")
    return text


def _root(text: str) -> Any:
    from Bio.Phylo import NewickIO  # slow to import

    text = _QUOTED_OR_SPACED.sub(
        lambda found: f"'{found[1]}'" if " " in (found[1] or "") else found[0],
        text.removeprefix("\ufeff"),
    )
    try:
        tree, *others = NewickIO.parse(io.StringIO(text, newline=None))
    except NewickIO.NewickError as error:
        raise CodaError(
            f"The tree cannot be read ({str(error).rstrip('.')}). Export it again."
        ) from error
    if others:
        raise CodaError(f"There are {len(others) + 1:,} trees. Keep one, such as their consensus.")
    return tree.root
