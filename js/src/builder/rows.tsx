// One row of the tree, as a screen reader meets it too.
// biome-ignore-all lint/a11y: these are inside a grid that holds the focus and handles all keys.
import { Part } from "./chips";
import { type Editor, useEditor } from "./editor";
import { COLUMN_WIDTH, ROW_HEIGHT, type Row } from "./layout";
import { Line, type RowProps } from "./line";
import type { Estimate } from "./tree";
import { labelOf } from "./tree";

export const cellId = (editor: Editor, row?: Row) => row && `${editor.uid}-${row.index}`;

function spoken(editor: Editor, row: Row, estimate?: Estimate) {
  const { balance, parent } = row;
  const words = [
    balance
      ? `Balance ${balance.id}: ${balance.label}`
      : labelOf(editor.tree, editor.tree.parts[row.start]),
    balance?.provisional && "provisional",
    row.kind === "group" && `collapsed, ${row.end - row.start} parts`,
    estimate && `estimate ${estimate[3]}, interval ${estimate[4]}, verdict: ${estimate[5]}`,
    parent && `in the ${parent.side} of ${parent.balance.id}`,
  ];
  return words.filter(Boolean).join(", ");
}

export function TreeRow(props: RowProps) {
  const editor = useEditor();
  const { row, estimates, selected } = props;
  const { balance } = row;
  const target = editor.carry?.target;
  const pairing = target?.kind === "pair" && target.row === row.id;
  return (
    <div
      role="row"
      class="cw-row"
      aria-rowindex={row.index + 1}
      aria-selected={row.kind !== "line" && editor.partsOf(row).every((p) => editor.picked.has(p))}
      style={{
        top: row.index * ROW_HEIGHT,
        left: row.column * COLUMN_WIDTH,
        "--colour": balance?.colour,
      }}
      data-kind={row.kind}
      data-balance={balance?.id}
      data-key={balance?.key}
      data-provisional={balance?.provisional || undefined}
      data-selected={(balance && balance.key === selected) || undefined}
      data-cursor={row.id === editor.cursor || undefined}
      data-pairing={pairing && editor.outcome(editor.carry?.parts ?? [], target) ? "" : undefined}
      onClick={() => editor.update({ cursor: row.id })}
    >
      <div
        role="gridcell"
        id={cellId(editor, row)}
        aria-label={spoken(editor, row, balance && estimates?.byKey[balance.key])}
      >
        {balance ? <Line {...props} balance={balance} /> : <Part row={row} />}
      </div>
    </div>
  );
}
