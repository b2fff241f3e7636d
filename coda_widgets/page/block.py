"""What all blocks have in common."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Optional

Blocks = Iterable[Optional["Block"]]


@dataclass(frozen=True, eq=False)
class Block:
    """Something to draw: the name of its component in the page, and that component's JSON props.

    `handlers` are what the page may call, by event. `children` may be a function, which is called
    only while the block is open. `constant` is JSON text that rarely changes, and is sent apart.
    `content` is the table or plot that it shows, for exporting.
    Blocks are told apart by `kind`, by the prop `label` and by their order.
    """

    kind: str
    props: Mapping[str, Any] = field(default_factory=dict)
    children: Blocks | Callable[[], Blocks] = ()
    handlers: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    constant: str | None = None
    content: object = None


@dataclass(frozen=True)
class Bound:
    """What a control shows, and what it calls with the user's choice. Without `set` it is off."""

    value: Any
    set: Callable[[Any], object] | None


def group(style: str, children: Blocks, **props: Any) -> Block:
    """A container with the CSS class `cw-<style>`."""
    return Block("group", {"style": style, **props}, children)
