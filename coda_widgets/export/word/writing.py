"""The report, or a few tables and figures, as a Word file."""

import io
from collections.abc import Sequence

from docx.image.image import Image
from docx.shared import Emu, Mm

from ...page.converter import png_of
from ...table import Table
from ...text import xml_text
from ..document import Figure, Finding, Item, Report
from ..images import specification
from .paper import TEXT_HEIGHT, TEXT_WIDTH, Paper
from .tables import add_table, fits_upright

_PIXELS_ACROSS = 700
_TALLEST = 0.85  # of the page, which leaves room for a heading and a caption
_GAP = Mm(14)
_SCALE = 3  # over 300 dots an inch


def report_docx(report: Report) -> bytes:
    paper = Paper(report.title)
    paper.paragraph(report.title, "Title")
    if report.question:
        paper.paragraph(report.question)
    paper.paragraph(f"{report.subtitle} {report.accounting}")
    for caution in report.cautions:
        paper.paragraph(caution, lead="Caution.")
    _add(paper, report.answers)
    for section in report.sections:
        _add_section(paper, section.title, section.items)
    _add_section(paper, "Methods", [report.methods])
    paper.paragraph("References", "Heading 2")
    for reference in report.references:
        paper.paragraph(reference, "Bibliography")
    if report.appendix:
        _add_section(paper, "Rows", [report.appendix])
    paper.paragraph(report.colophon, "Note")
    return paper.content()


def items_docx(items: Sequence[Table | Figure]) -> bytes:
    paper = Paper(items[0].caption)
    for item in items:
        _add(paper, item)
    return paper.content()


def _add_section(paper: Paper, title: str, items: Sequence[Item]) -> None:
    """A page that a wide table turns stays so for the rest of the section, which fills it."""
    paper.turn(landscape=isinstance(items[0], Table) and not fits_upright(items[0]))
    paper.paragraph(title, "Heading 1")
    for item in filter(None, items):
        _add(paper, item)


def _add(paper: Paper, item: Item) -> None:
    if isinstance(item, Table):
        add_table(paper, item)
    elif isinstance(item, str):
        paper.paragraph(item)
    elif isinstance(item, Figure):
        _add_figure(paper, item)
    else:
        for finding in item:
            paper.paragraph(finding.text, lead=_lead(finding))


def _lead(finding: Finding) -> str:
    subject = finding.subject if finding.subject.endswith("?") else f"{finding.subject}."
    return f"{subject} {finding.verdict}." if finding.verdict else subject


def _add_figure(paper: Paper, figure: Figure) -> None:
    """Several charts stand two abreast, each under its title."""
    abreast = min(len(figure.plots), 2)
    pictures = []
    for plot in figure.plots:
        spec = specification(plot, _PIXELS_ACROSS // abreast)
        spec["title"] = {"text": plot.title, "limit": _PIXELS_ACROSS // abreast}
        png = png_of(spec, _SCALE)
        image = Image.from_blob(png)
        tallness = image.px_height / image.px_width
        width = min(
            image.px_width / _SCALE / _PIXELS_ACROSS * TEXT_WIDTH,
            (TEXT_WIDTH - _GAP * (abreast - 1)) / abreast,
            _TALLEST * TEXT_HEIGHT / tallness,
        )
        if width * tallness > _TALLEST * TEXT_WIDTH:  # too tall for a turned page
            paper.turn(landscape=False)
        pictures.append((png, width, plot.title))
    paragraph = paper.paragraph("", "Figure")
    for png, width, title in pictures:
        picture = paragraph.add_run().add_picture(io.BytesIO(png), Emu(int(width)))
        picture._inline.docPr.set("descr", xml_text(title))
    paper.caption("Figure", figure.caption)
