"""Parquet files."""

from typing import IO

import pandas as pd
import pyarrow as pa

from ...errors import CodaError
from ...scheduling import has_threads
from ..frames import as_frame
from ..limits import require_cells
from .options import Options


def read_parquet(stream: IO[bytes], suffix: str, options: Options) -> pd.DataFrame:
    """The table, unless its metadata show that it is too large."""
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(stream, pre_buffer=False)  # buffering starts threads
        require_cells(file.metadata.num_rows, file.metadata.num_columns)
        return as_frame(file.read(use_pandas_metadata=True, use_threads=has_threads()))
    except pa.ArrowException as error:
        raise CodaError(f"It is damaged or in another format ({error}). Save it again.") from error
