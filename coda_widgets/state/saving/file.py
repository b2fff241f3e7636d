"""A file that is written only while it holds what was last read from it or written to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import CodaError
from ...export.files import PathLike, write_whole

MOST_BYTES = 200_000_000


class ConflictError(CodaError):
    """Something else has written the file."""


class StateFile:
    def __init__(self, path: PathLike) -> None:
        if not isinstance(path, str | os.PathLike):
            raise CodaError(f"Give the path of a file, such as 'analysis.json', not {path!r:.60}.")
        # Absolute, so that it stays the same file when the notebook changes directory.
        self.path = Path(path).expanduser().absolute()
        self._known = b""

    def content(self) -> bytes:
        """Empty if there is no such file."""
        try:
            if self.path.stat().st_size > MOST_BYTES:
                raise CodaError(f"It is over {MOST_BYTES // 10**6} MB: no saved analysis is.")
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise CodaError(f"It cannot be read: {error.strerror}.") from error

    @contextmanager
    def reading(self, doing: str) -> Iterator[bytes]:
        """The content, empty if there is none. It may be overwritten if the block accepts it."""
        with naming(doing, self.path.name):
            content = self.content()
            yield content
        self._known = content

    def write(self, text: str) -> None:
        with naming("save to", self.path.name):
            found = self.content()
        content = text.encode(errors="backslashreplace")
        if found not in (b"", self._known, content):
            raise ConflictError(f"Another explorer or program has changed '{self.path.name}'.")
        if found != content:
            write_whole(self.path, content)
        self._known = content


@contextmanager
def naming(doing: str, name: str) -> Iterator[None]:
    """Says which file a refusal is about."""
    try:
        yield
    except CodaError as error:
        raise CodaError(f"Cannot {doing} '{name}', and it was left as it is. {error}") from error
