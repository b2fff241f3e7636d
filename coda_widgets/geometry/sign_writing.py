"""A partition's sign matrix, written as a table or as code."""

import json

from ..errors import CodaError
from ..text import listing
from .sbp import SBP

STYLES = ("table", "plain", "r", "python")


def format_signs(sbp: SBP, style: str = "table", parts_in_rows: bool = False) -> str:
    """The sign matrix as text that `SBP.from_signs` reads back.

    "table" is labelled and tab-separated, for a spreadsheet; "plain" has the signs alone, a step
    a line as in CoDaPack; "r" and "python" are code.
    """
    if style not in STYLES:
        raise CodaError(f"There is no style '{style}'. Choose {listing(STYLES, last='or')}.")
    steps = [balance.name or y for y, balance in zip(sbp.ids, sbp.balances, strict=True)]
    table = sbp.signs.set_axis(steps)
    table = table.T if parts_in_rows else table
    if style == "table":
        return table.to_csv(sep="\t", lineterminator="\n")
    separator = " " if style == "plain" else ", "
    lines = [separator.join(f"{sign:2d}" for sign in row) for row in table.to_numpy().tolist()]
    if style == "plain":
        return "\n".join(lines) + "\n"
    rows, columns = (json.dumps(list(axis), ensure_ascii=False)[1:-1] for axis in table.axes)
    if style == "python":
        body = ",\n     ".join(f"[{line}]" for line in lines)
        return f"pd.DataFrame(\n    [{body}],\n    index=[{rows}],\n    columns=[{columns}],\n)\n"
    body = ",\n    ".join(lines)
    return (
        f"matrix(\n  c({body}),\n  nrow = {len(lines)}, byrow = TRUE,\n"
        f"  dimnames = list(c({rows}), c({columns}))\n)\n"
    )
