"""Writing a file so that a failure leaves the old one whole, and data are never written over."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from ..data.origin import files_read
from ..errors import CodaError

PathLike = str | os.PathLike[str]


def holds_data_error(path: Path) -> CodaError:
    return CodaError(f"'{path}' holds your data, and was left as it is. Choose another name.")


def require_replaceable(path: Path) -> None:
    """Refuse a file that was read as data, under whatever name, or that is read-only."""
    if not os.path.isfile(path):
        return
    if any(os.path.exists(source) and path.samefile(source) for source in files_read()):
        raise holds_data_error(path)
    if not path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise CodaError(f"Cannot write '{path}': it is read-only. Choose another name.")


def write_whole(path: PathLike, content: str | bytes) -> Path:
    """Write beside the file and then swap, so that no reader ever finds half of it."""
    given = Path(path).expanduser()
    require_replaceable(given)
    target = given.resolve()  # a link stays a link
    # Always the same name, so that the next save clears away what a killed one left.
    draft = target.with_name(f".{crc32(os.fsencode(target.name)):08x}.tmp")
    try:
        draft.unlink(missing_ok=True)
        _write_draft(draft, content.encode() if isinstance(content, str) else content)
        if target.is_file():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise CodaError(
            f"Cannot write '{given}': {error.strerror}. Check that its folder exists, and that "
            "the file is not open in another program."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    return given


def _write_draft(draft: Path, content: bytes) -> None:
    """Where the system allows, the draft gets a name only once it is whole."""
    if hasattr(os, "O_TMPFILE") and hasattr(os, "link"):
        with (
            suppress(OSError),
            open(os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file,
        ):
            _write_through(file, content)
            # Only with a `src_dir_fd`, unused here, does Python ask for the link to be followed.
            os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
            return
    with open(draft, "xb") as file:
        _write_through(file, content)


def _write_through(file: BinaryIO, content: bytes) -> None:
    file.write(content)
    file.flush()
    os.fsync(file.fileno())
