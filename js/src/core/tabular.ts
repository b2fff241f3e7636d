// A table as the clipboard carries it: HTML for Word and Excel, and tab-separated text for the rest.

export interface Copied {
  caption: string;
  header: string[];
  rows: string[][];
  textColumns: number;
  notes?: string[];
}

const NUMBER = /^[−-]?\d[\d,]*(\.\d+)?(e[−+-]?\d+)?%?$/;
const RULE = "1px solid #000";
// Excel and LibreOffice each have their own way to say that a cell is text, and never a formula.
const AS_TEXT = { style: "mso-number-format:'\\@';", attribute: ' sdnum="1033;0;@"' };

const escaped = (text: string) =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const oneLine = (text: string) => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** A spreadsheet reads a number only with a plain minus sign, and without groups of digits. */
const asNumber = (cell: string) => cell.replace(/−/g, "-").replace(/,/g, "");

export function asHtml({ caption, header, rows, textColumns, notes = [] }: Copied) {
  const line = (cells: string[], tag: string, rules: string) => {
    const written = cells.map((cell, column) => {
      const isNumber = tag === "td" && column >= textColumns && NUMBER.test(cell);
      const style = `text-align:${column < textColumns ? "left" : "right"};padding:2px 6px;${rules}`;
      return isNumber
        ? `<td style="${style}">${asNumber(cell)}</td>`
        : `<${tag} style="${style}${AS_TEXT.style}"${AS_TEXT.attribute}>${escaped(oneLine(cell))}</${tag}>`;
    });
    return `<tr>${written.join("")}</tr>`;
  };
  const head = line(header, "th", `border-top:${RULE};border-bottom:${RULE};`);
  const body = rows.map((cells, row) =>
    line(cells, "td", row === rows.length - 1 ? `border-bottom:${RULE};` : ""),
  );
  const paragraph = (text: string) => (text ? `<p>${escaped(inert(text))}</p>` : "");
  return `<meta charset="utf-8">${paragraph(notes.length ? caption : "")}<table style="border-collapse:collapse"><thead>${head}</thead><tbody>${body.join("")}</tbody></table>${paragraph(notes.join(" "))}`;
}

/** Behind an apostrophe, if a spreadsheet would take it for a formula or for a quoted cell. */
const inert = (text: string) => oneLine(text).replace(/^(?=\s*[=+\-@"])/, "'");

export function asText({ header, rows, textColumns }: Copied) {
  const cell = (text: string, column: number) =>
    column >= textColumns && NUMBER.test(text) ? asNumber(text) : inert(text);
  return [header.map(inert), ...rows.map((row) => row.map(cell))]
    .map((row) => row.join("\t"))
    .join("\n");
}
