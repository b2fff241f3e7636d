"""The tables that every kind of analysis has: its partitions, and the rows behind it."""

from collections.abc import Mapping

from ..data.accounting import Accounting
from ..geometry.sbp import SBP
from ..names import Names
from ..table import Column, Style, Table, decimals


def partition_table(partitions: Mapping[str, SBP], names: Names) -> Table:
    """The balances of some partitions, each with its prefix before y1, y2, …"""
    balances = [each.shown(names) for sbp in partitions.values() for each in sbp.balances]
    terms = [
        f"{prefix}{term}{f', {each.name}' if each.name else ''}{' †' if each.provisional else ''}"
        for prefix, sbp in partitions.items()
        for term, each in zip(sbp.ids, sbp.balances, strict=True)
    ]
    automatic = any(each.provisional for each in balances)
    return Table(
        "The sequential binary partition. A balance is its scale times the log of the ratio of "
        "the two groups' geometric means.",
        [
            Column("Balance", terms),
            Column("Numerator", [", ".join(each.numerator) for each in balances]),
            Column("Denominator", [", ".join(each.denominator) for each in balances]),
            Column("Scale", [each.scale for each in balances], decimals(3)),
        ],
        ["† Split automatically, to complete the partition."] if automatic else [],
        name="partition",
    )


def accounting_table(accounting: Accounting) -> Table:
    """The rows used and left out, and the cells imputed."""
    lines = [
        ("Rows in the table", accounting.total),
        *((f"Left out: {each.reason}", len(each.rows)) for each in accounting.omissions),
        ("Rows used", accounting.used),
        *(
            (f"Zeros imputed in '{part}' ({accounting.imputation})", count)
            for part, count in accounting.imputed.items()
        ),
    ]
    if not accounting.imputed:
        lines.append(("Cells imputed", 0))
    words, counts = zip(*lines, strict=True)
    columns = [Column("Data", words), Column("Count", counts, Style("{:,}".format, "#,##0"))]
    return Table("The rows and cells behind the results.", columns, name="accounting")
