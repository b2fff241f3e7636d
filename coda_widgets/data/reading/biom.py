"""BIOM tables, which have a row for each taxon: HDF5, JSON, or the text that they convert to."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import CodaError
from ..frames import unique_names
from ..limits import require_cells
from .cells import typed_table
from .layout import Body
from .options import Options
from .sources import extra_module
from .taxa import with_taxonomy

_HDF5 = b"\x89HDF"
_NAMES_ROW = re.compile(rb' *"?#OTU[ _]?ID"? *([\t,;])', re.IGNORECASE)


def biom_text_header(stream: IO[bytes]) -> int | None:
    """The row of the samples' names, if this is a BIOM table as text, perhaps under titles."""
    lines = stream.read(10_000).removeprefix(BOM_UTF8).splitlines()
    stream.seek(0)
    for row, line in enumerate(lines):
        if found := _NAMES_ROW.match(line):
            *above, own = (x.rstrip(found[1]).count(found[1]) for x in lines[: row + 1])
            # A row as wide as the table is no title: it says something of each sample.
            return row + 1 if all(width < own for width in above) else None
    return None


def read_biom(stream: IO[bytes], suffix: str, options: Options) -> pd.DataFrame:
    """A row for each sample: its name, its taxa, and whatever else the file says of it."""
    found = _parsed(stream)
    require_cells(*found.shape[::-1])
    if not all(found.shape):
        raise CodaError("It has no samples, or no taxa.")
    samples = list(map(str, found.ids("sample")))
    taxa = list(map(str, found.ids("observation")))
    counts = found.matrix_data.T.toarray()
    if np.array_equal(counts, np.round(counts)) and np.abs(counts).max() < 2**53:
        counts = counts.astype(np.int64)
    columns = [pd.DataFrame({"sample": samples}), pd.DataFrame(counts, columns=taxa, copy=False)]
    if facts := _as_columns(found.metadata(axis="sample")):
        texts = [
            pa.chunked_array([[x or None for x in cells]], pa.string()) for cells in facts.values()
        ]
        body = Body(list(facts), texts, np.arange(len(samples)) + 1)
        columns.append(typed_table(body, options.decimal or ".", options.notes))
    table = pd.concat(columns, axis=1)
    table.columns = pd.Index(unique_names(table.columns))
    described = _as_columns(found.metadata(axis="observation"))
    return with_taxonomy(table, table.columns[1 : len(taxa) + 1].tolist(), described, options.notes)


def _parsed(stream: IO[bytes]) -> Any:
    biom = extra_module("biom", "microbiome")
    is_hdf5 = stream.read(len(_HDF5)) == _HDF5
    stream.seek(0)
    try:
        if is_hdf5:
            with extra_module("h5py", "microbiome").File(stream) as file:
                require_cells(*map(int, file.attrs["shape"][::-1]))
                return biom.Table.from_hdf5(file)
        return biom.Table.from_json(json.load(stream))
    except CodaError:
        raise
    except Exception as error:  # the library lets through whatever a damaged file causes
        raise CodaError(
            f"It is damaged, or is no BIOM table ({error!s:.80}). Export it again."
        ) from error


def _as_columns(entries: Sequence[Mapping[str, Any] | None] | None) -> dict[str, list[str]]:
    """Metadata as text. A taxonomy is stored as a list of names."""

    def text(value: Any) -> str:
        if isinstance(value, list | tuple):
            return ";".join(map(text, value))
        return "" if value is None else str(value).strip()

    rows = [entry or {} for entry in entries or ()]
    names = dict.fromkeys(name for row in rows for name in row)
    return {str(name): [text(row.get(name)) for row in rows] for name in names}
