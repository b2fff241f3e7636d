"""R's and CoDaPack's own files, which may hold several tables."""

import json
import warnings
from typing import IO, Any

import numpy as np
import pandas as pd

from ...errors import CodaError
from ..frames import as_frame
from .options import Options
from .sources import extra_module

_CODAPACK_NUMBERS = 2
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
_R_CLASSES = {
    "Date": lambda days, _: pd.to_datetime(np.asarray(days, float), unit="D"),
    "POSIXct": lambda seconds, _: pd.to_datetime(np.asarray(seconds, float), unit="s"),
    "difftime": lambda lengths, attrs: pd.to_timedelta(
        np.asarray(lengths, float) * _SECONDS[attrs["units"][0]], unit="s"
    ),
}


def read_r(stream: IO[bytes], suffix: str, options: Options) -> pd.DataFrame:
    """A data frame or a matrix. Nothing in the file is run."""
    rdata = extra_module("rdata")
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, **_R_CLASSES}
    try:
        with warnings.catch_warnings(action="ignore"):  # of classes such as tibble's
            parsed = rdata.parser.parse_data(stream.read(), extension=suffix)
            content = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
    except Exception as error:  # the parser has no error of its own
        raise CodaError(f"It is damaged or in another format ({error}). Save it again.") from error
    objects = content if isinstance(content, dict) else {"table": content}
    tables = {str(name): each for name, each in objects.items() if getattr(each, "ndim", 0) == 2}
    chosen = tables[options.choose_sheet(list(tables), list(tables), "table")]
    if isinstance(chosen, np.ndarray):
        chosen = pd.DataFrame(chosen).rename(columns=lambda i: f"column {i + 1}")
    table = chosen.to_pandas() if hasattr(chosen, "to_pandas") else chosen
    table = as_frame(table.rename_axis(columns=None))
    if table.index.dtype.kind in "iu":
        return table.reset_index(drop=True)
    return as_frame(table.rename_axis("row name").reset_index(allow_duplicates=True))


def read_codapack(stream: IO[bytes], suffix: str, options: Options) -> pd.DataFrame:
    """One table of a workspace, which is JSON. A zero with a detection limit becomes `<limit`."""
    try:
        frames = json.loads(stream.read().decode(options.encoding or "utf-8-sig"))["dataframes"]
        tables = {frame["name"]: frame["variables"] for frame in frames}
        variables = tables[options.choose_sheet(list(tables), list(tables), "table")]
        return pd.DataFrame({each["n"]: _codapack_column(each) for each in variables})
    except UnicodeError as error:
        raise CodaError("It is not UTF-8 text. Pass encoding=, such as 'cp1252'.") from error
    except (json.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
        raise CodaError("It is damaged or not a CoDaPack workspace. Save it again.") from error


def _codapack_column(variable: dict[str, Any]) -> pd.Series:
    cells = variable["a"]
    if variable["t"] != _CODAPACK_NUMBERS:
        return pd.Series(cells)
    values = pd.Series([0.0 if "l" in cell else float(cell.get("v", "nan")) for cell in cells])
    limits = pd.Series([float(cell.get("l", 0)) for cell in cells])
    if not (limits > 0).any():
        return values
    return values.astype(str).mask(limits > 0, "<" + limits.astype(str)).where(values.notna())
