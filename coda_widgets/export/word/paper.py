"""A Word document in the making: its styles, and numbered captions."""

import io
from collections import Counter
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from ...text import shortened, xml_text

SHORT_SIDE, LONG_SIDE, MARGIN = Mm(210), Mm(297), Mm(20)
TEXT_WIDTH, TEXT_HEIGHT = SHORT_SIDE - 2 * MARGIN, LONG_SIDE - 2 * MARGIN
TABLE_POINTS, SMALL_TABLE_POINTS = 9, 8
_LONGEST_TITLE = 255  # in a file's properties

# Each style's size, and the space before and after it, in points.
_STYLES = {
    "Normal": (10.5, 0, 6),
    "Title": (20, 0, 10),
    "Heading 1": (14, 16, 4),
    "Heading 2": (11, 10, 3),
    "Caption": (9.5, 10, 4),
    "Figure": (9, 6, 0),
    "Note": (8.5, 4, 10),
    "Table Text": (TABLE_POINTS, 1.5, 1.5),
    "Table Number": (TABLE_POINTS, 1.5, 1.5),
    "Bibliography": (9.5, 0, 3),
}


def element(tag: str, *children: Any, **attributes: object) -> Any:
    """WordprocessingML for what python-docx has no call for."""
    made = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    made.extend(children)
    return made


class Paper:
    """A4 pages with numbers at the foot. All text goes in through `xml_text`."""

    def __init__(self, title: str) -> None:
        self.document = docx.Document()
        self._counts: Counter[str] = Counter()
        self.is_turned = False
        self._set_styles()
        section = self.document.sections[0]
        section.page_width, section.page_height = SHORT_SIDE, LONG_SIDE
        section.left_margin = section.right_margin = MARGIN
        section.top_margin = section.bottom_margin = MARGIN
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _add_field(footer, "PAGE", "1")
        properties = self.document.core_properties
        properties.title = shortened(xml_text(title), _LONGEST_TITLE)
        properties.author = properties.comments = ""
        properties.created = properties.modified = datetime.now(UTC)

    def _set_styles(self) -> None:
        styles = self.document.styles
        for name, (size, before, after) in _STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            font, spacing = styles[name].font, styles[name].paragraph_format
            font.size, font.color.rgb = Pt(size), RGBColor(0, 0, 0)
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1.1 if name == "Normal" else 1.0
        styles["Normal"].font.name = "Calibri"
        styles["Caption"].font.bold = False
        styles["Figure"].paragraph_format.keep_with_next = True
        styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        for name in ("Table Text", "Table Number"):
            small = styles.add_style(f"Small {name}", WD_STYLE_TYPE.PARAGRAPH)
            small.base_style, small.font.size = styles[name], Pt(SMALL_TABLE_POINTS)
        hanging = styles["Bibliography"].paragraph_format
        hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)

    def paragraph(self, text: str, style: str = "Normal", lead: str = "") -> Paragraph:
        """`lead` goes first, in bold."""
        paragraph = self.document.add_paragraph(style=style)
        if lead:
            paragraph.add_run(f"{xml_text(lead)} ", "Strong")
        paragraph.add_run(xml_text(text))
        return paragraph

    def caption(self, kind: str, text: str) -> Paragraph:
        """Its number is a field, so Word renumbers it when it is pasted into a manuscript."""
        self._counts[kind] += 1
        paragraph = self.document.add_paragraph(style="Caption")
        paragraph.add_run(f"{kind} ", "Strong")
        _add_field(paragraph, f"SEQ {kind} \\* ARABIC", str(self._counts[kind]), "Strong")
        paragraph.add_run(". ", "Strong")
        paragraph.add_run(xml_text(text))
        return paragraph

    def turn(self, landscape: bool) -> None:
        """Go on with pages that lie this way."""
        if landscape == self.is_turned:
            return
        self.is_turned = landscape
        is_empty = not self.document.paragraphs
        section = (
            self.document.sections[0]
            if is_empty
            else self.document.add_section(WD_SECTION.NEW_PAGE)
        )
        section.orientation = WD_ORIENT.LANDSCAPE if landscape else WD_ORIENT.PORTRAIT
        section.page_width, section.page_height = section.page_height, section.page_width

    def content(self) -> bytes:
        file = io.BytesIO()
        self.document.save(file)
        return file.getvalue()


def _add_field(paragraph: Paragraph, code: str, shown: str, style: str | None = None) -> None:
    run = paragraph.add_run(shown, style)
    paragraph._p.append(element("fldSimple", run._r, instr=code))
