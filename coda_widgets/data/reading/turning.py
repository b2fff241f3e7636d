"""A table with a row for each part, turned to have a row for each sample."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import CodaError
from ..spellings import tidy
from .layout import Body
from .rows import Rows
from .spreadsheets import as_text

_SAMPLED_ROWS = 200


def turned(found: Body | pd.DataFrame) -> tuple[Body, dict[str, list[str]]]:
    """The first column names the parts. Columns of words, such as a taxonomy, describe them."""
    body = found if isinstance(found, Body) else _as_body(found)
    rows = Rows(body.columns, np.arange(min(len(body.lines), _SAMPLED_ROWS)))
    texts, numeric, words = rows.texts, rows.numeric.sum(axis=0), rows.words.sum(axis=0)
    label, *rest = [i for i, cells in enumerate(body.columns) if cells.null_count < len(cells)]
    serial = texts[:, label].tolist() == [str(i + 1) for i in range(len(texts))]
    if serial and rest and not numeric[rest[0]]:
        label = rest[0]
    # Rows of words, such as each sample's group, are in every column, so compare with the best.
    is_sample = words - words[rest].min(initial=len(texts)) <= numeric
    samples = [i for i in rest if i > label and is_sample[i]]
    if not numeric[samples].any():
        raise CodaError("It has no columns of numbers to turn into rows.")
    described = {
        body.names[i] or f"column {i + 1}": [tidy(x or "") for x in body.columns[i].to_pylist()]
        for i in rest
        if i > label and not is_sample[i]
    }
    cells = pa.concat_arrays([chunk for i in samples for chunk in body.columns[i].chunks])
    order = np.arange(len(cells)).reshape(len(samples), -1).T.ravel()
    by_part = pa.chunked_array([cells.take(order)])
    parts = [by_part.slice(start, len(samples)) for start in range(0, len(cells), len(samples))]
    ids = [body.names[i] or f"column {i + 1}" for i in samples]
    stored = body.stored
    if stored is not None:
        stored = np.column_stack([np.array(ids, object), stored[:, samples].T])
    body = replace(
        body,
        names=["sample", *(tidy(name or "") for name in body.columns[label].to_pylist())],
        columns=[pa.chunked_array([ids], pa.string()), *parts],
        lines=np.array(samples) + 1,
        stored=stored,
    )
    return body, described


def _as_body(table: pd.DataFrame) -> Body:
    stored = table.astype(object).where(table.notna(), "").to_numpy()
    columns = [as_text(cells) for cells in stored.T]
    return Body(table.columns.tolist(), columns, np.arange(len(table)) + 1, stored=stored)
