import { useState } from "preact/hooks";

export type Cell = string | number | boolean | null;

interface Props {
  label: string;
  header: string[];
  rows: Cell[][];
  links?: string[] | null;
  textColumns: number;
}

const PAGE = 200;

function written(cell: Cell) {
  if (typeof cell !== "number") return cell === null ? "–" : String(cell);
  const size = Math.abs(cell);
  const digits = size < 1e5 ? { maximumSignificantDigits: 5 } : { maximumFractionDigits: 0 };
  const extreme = size !== 0 && (size < 1e-4 || size >= 1e12);
  return (extreme ? cell.toExponential(2) : cell.toLocaleString("en", digits)).replace(/-/g, "−");
}

export function Table({ label, header, rows, links, textColumns }: Props) {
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
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((cells, row) => (
            <tr key={row} data-key={links?.[row]}>
              {cells.map((cell, column) => (
                <td key={column} class={align(column)}>
                  {written(cell)}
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
