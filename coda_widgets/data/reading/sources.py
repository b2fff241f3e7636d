"""A path, an open file or an upload, as a stream of uncompressed bytes."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path, PurePath
from types import ModuleType
from typing import IO, Any, TypeAlias

from ...errors import CodaError, install_command
from ...text import did_you_mean, listing
from ..limits import MAX_UNPACKED_BYTES

COMPRESSED = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zip": "zipfile", ".qza": "zipfile"}
# Where pip knows a module by another name.
_PACKAGES = {"biom": "biom-format", "python_calamine": "python-calamine"}


@dataclass(frozen=True)
class Upload:
    """A file that a page sent. It has a name, but no place on this computer."""

    name: str
    content: bytes = field(repr=False)


Source: TypeAlias = str | os.PathLike[str] | IO[Any] | Upload


def is_open(source: object) -> bool:
    """Whether it is an open file. A table may have a column called `read`."""
    return callable(getattr(source, "read", None))


def path_of(source: object) -> Path | None:
    """Where a source lies on disk, if it does."""
    if isinstance(source, str | os.PathLike):
        return Path(source).expanduser()
    name = source.name if isinstance(source, io.BufferedReader | io.TextIOWrapper) else None
    return Path(name) if isinstance(name, str) else None


def file_name(source: object) -> str:
    """What messages call a source."""
    name = path_of(source) or getattr(source, "name", None)
    return PurePath(name).name if isinstance(name, str | Path) else "the table"


@contextmanager
def opened(source: Source) -> Iterator[tuple[IO[bytes], str]]:
    """The content of a source, and the ending that tells its format."""
    name = PurePath(file_name(source))
    with _stream(source) as stream:
        if not stream.seek(0, os.SEEK_END):
            raise CodaError("It is empty. Save or export it again.")
        stream.seek(0)
        if name.suffix.lower() in COMPRESSED:
            content, name = _unpacked(stream, name)
            yield io.BytesIO(content), name.suffix.lower()
        else:
            yield stream, name.suffix.lower()


def extra_module(name: str, extra: str | None = "stats-files") -> ModuleType:
    """A reader that comes with an extra, or that not every platform has."""
    try:
        return import_module(name)
    except ImportError as error:
        needed = f"the {extra} extra" if extra else "another package"
        command = install_command(_PACKAGES.get(name, name))
        raise CodaError(f"This format needs {needed}. In a terminal, run: {command}") from error


def _stream(source: Any) -> IO[bytes]:
    if isinstance(source, Upload):
        return io.BytesIO(source.content)
    if is_open(source):
        content = source.read()
        return io.BytesIO(content.encode("utf-8-sig") if isinstance(content, str) else content)
    if (file := path_of(source)) is None:
        raise CodaError(f"Pass the path of a file, or an open file, not {type(source).__name__}.")
    return require_file(file).open("rb")


def require_file(file: Path) -> Path:
    """Offers a file with a similar name, if this one is missing."""
    if not file.is_file():
        beside = [other.name for other in file.parent.iterdir()] if file.parent.is_dir() else []
        raise FileNotFoundError(f"There is no file '{file}'.{did_you_mean(file.name, beside)}")
    return file


def _unpacked(stream: IO[bytes], name: PurePath) -> tuple[bytes, PurePath]:
    module = import_module(COMPRESSED[name.suffix.lower()])
    try:
        if module is zipfile:
            archive = zipfile.ZipFile(stream)
            name = PurePath(member := _only_member(archive, name.suffix.lower()))
            packed = archive.open(member)
        else:
            name, packed = PurePath(name.stem), module.open(stream)
        with packed:
            content = packed.read(MAX_UNPACKED_BYTES + 1)
    except (
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        getattr(module, "LZMAError", OSError),
    ) as error:
        raise CodaError(f"It cannot be unpacked ({error}). Download or pack it again.") from error
    if len(content) > MAX_UNPACKED_BYTES:
        raise CodaError(f"It unpacks to over {MAX_UNPACKED_BYTES:,} bytes. Unpack it first.")
    return content, name


def _only_member(archive: zipfile.ZipFile, suffix: str) -> str:
    # macOS adds a hidden twin of each file.
    names = [name for name in archive.namelist() if not name.endswith("/")]
    names = [name for name in names if not PurePath(name).name.startswith(".")]
    if suffix == ".qza":  # QIIME 2 keeps its records beside the data
        names = [name for name in names if PurePath(name).parts[1:2] == ("data",)]
    if len(names) != 1:
        raise CodaError(f"It holds {listing(names) or 'nothing'}. Unpack it, and open one file.")
    return names[0]
