import { useState } from "preact/hooks";
import type { Copied } from "../core/tabular";
import { ExportMenu } from "./export";
import type { Props } from "./types";

export type Cell = string | number | boolean | null;

export interface Cells {
  label: string;
  header: string[];
  rows: Cell[][];
  links?: string[] | null;
  textColumns: number;
  notes?: string[];
}

const PAGE = 200;

function written(cell: Cell) {
  if (typeof cell !== "number") return cell === null ? "–" : String(cell);
  const size = Math.abs(cell);
  const digits = size < 1e5 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 0 };
  const extreme = size !== 0 && (size < 1e-4 || size >= 1e12);
  return (extreme ? cell.toExponential(2) : cell.toLocaleString("en", digits)).replace(/-/g, "−");
}

/** An interval may go under its estimate, where there is no room beside it. */
function breakable(text: string) {
  const [estimate, interval] = text.split(/ (?=\()/);
  if (!interval || text !== `${estimate} ${interval}`) return text;
  return (
    <span class="cw-estimate">
      <span>{estimate}</span> <span>{interval}</span>
    </span>
  );
}

/** Every row as it is printed, also those that are not yet shown. */
export function printed({ label, rows, ...rest }: Cells): Copied {
  return { ...rest, caption: label, rows: rows.map((cells) => cells.map(written)) };
}

export function TableBlock({ block, ...cells }: Props<Cells>) {
  const title = cells.label.split(". ")[0].replace(/\.$/, "");
  return (
    <div class="cw-table-block">
      <Table {...cells} />
      <ExportMenu block={block} title={title} table={() => printed(cells)} />
    </div>
  );
}

export function Table({ label, header, rows, links, textColumns }: Cells) {
  const [shown, setShown] = useState(PAGE);
  const align = (column: number) => (column < textColumns ? undefined : "cw-numeric");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="cw-table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header.map((heading, column) => (
              <th key={column} scope="col" class={align(column)}>
                {heading.replace(/\(n = /, "(n\u00a0=\u00a0")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((cells, row) => (
            <tr key={row} data-key={links?.[row]}>
              {cells.map((cell, column) => (
                <td key={column} class={align(column)}>
                  {column < textColumns ? written(cell) : breakable(written(cell))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" class="cw-button cw-quiet" onClick={() => setShown(shown + PAGE)}>
          Show more ({(rows.length - shown).toLocaleString("en")} rows to go)
        </button>
      )}
    </section>
  );
}
