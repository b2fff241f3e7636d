"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

from ..errors import CodaError

PathLike = str | os.PathLike[str]


def write_whole(path: PathLike, content: str | bytes) -> Path:
    """Write beside the file and then swap, so that no reader ever finds half of it."""
    given = Path(path).expanduser()
    target = given.resolve()  # a link stays a link
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise CodaError(
            f"Cannot write '{given}': {error.strerror}. Check that its folder exists, and that "
            "the file is not open in another program."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()
    return given
