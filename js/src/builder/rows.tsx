// One row of the tree: a part, a balance's line, or a collapsed group.
// biome-ignore-all lint/a11y: rows are cells of a grid that handles all keys and holds the focus.
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../core/icons";
import { type Editor, useEditor } from "./editor";
import { COLLAPSE, EXPAND, FLIP } from "./glyphs";
import { pickBetween } from "./keyboard";
import { COLUMN_WIDTH, ROW_HEIGHT, type Row } from "./layout";
import { grab } from "./pointer";
import { type Balance, type Estimate, type Estimates, matches } from "./tree";

export const cellId = (editor: Editor, row?: Row) => row && `${editor.uid}-${row.index}`;

/** How a chip that stands for these parts is drawn. */
export function chipState(editor: Editor, parts: string[]) {
  const within = (others: string[] = []) =>
    others.length >= parts.length && parts.every((part) => others.includes(part));
  return {
    "data-picked": parts.every((part) => editor.picked.has(part)) || undefined,
    "data-carried": within(editor.carry?.parts) || undefined,
    "data-waiting": within(editor.waiting) || undefined,
    "data-landed": within(editor.landed) || undefined,
  };
}

function spoken(editor: Editor, row: Row, estimate?: Estimate) {
  const { balance, parent } = row;
  const words = [
    balance ? `Balance ${balance.id}: ${balance.label}` : editor.tree.parts[row.start],
    balance?.provisional && "provisional",
    row.kind === "group" && `collapsed, ${row.end - row.start} parts`,
    estimate && `estimate ${estimate[3]}, interval ${estimate[4]}`,
    parent && `in the ${parent.side} of ${parent.balance.id}`,
  ];
  return words.filter(Boolean).join(", ");
}

function Part({ row }: { row: Row }) {
  const editor = useEditor();
  const part = editor.tree.parts[row.start];
  const click = (event: MouseEvent) => {
    const from = editor.row(editor.cursor);
    if (event.shiftKey && from) pickBetween(editor, from, row);
    else editor.pick([part]);
  };
  return (
    <span
      class="cw-chip"
      title={part}
      data-part={part}
      data-drop="pair"
      data-row={row.id}
      data-found={matches(part, editor.query) || undefined}
      {...chipState(editor, [part])}
      onPointerDown={(event) => grab(editor, event, [part])}
      onClick={click}
    >
      <span>{part}</span>
    </span>
  );
}

function NameField({ balance }: { balance: Balance }) {
  const editor = useEditor();
  const field = useRef<HTMLInputElement>(null);
  const old = balance.named ? balance.label : "";
  useLayoutEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.select();
  }, []);
  const finish = (name = old) => {
    if (editor.renaming !== balance.origin) return;
    editor.update({ renaming: "" });
    if (name !== old) editor.edit("rename", { key: balance.key, name });
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key === "Enter" ? field.current?.value : old);
    editor.focus();
  };
  return (
    <input
      ref={field}
      class="cw-input cw-name-field"
      aria-label={`Name of ${balance.id}`}
      placeholder="Name this balance"
      defaultValue={old}
      onKeyDown={onKey}
      onBlur={() => finish(field.current?.value)}
    />
  );
}

function Interval({ estimate, domain }: { estimate: Estimate; domain: [number, number] }) {
  const [value, low, high, text, bounds] = estimate;
  const at = (x: number) => `${(100 * (x - domain[0])) / (domain[1] - domain[0])}%`;
  const drawable = value !== null && low !== null && high !== null;
  return (
    <span class="cw-estimate" data-clear={(drawable && low * high > 0) || undefined}>
      <b>{text}</b>
      <small>{bounds}</small>
      <svg aria-hidden="true">
        <line class="cw-zero" x1={at(0)} x2={at(0)} y1="0" y2="100%" />
        {drawable && <line x1={at(low)} x2={at(high)} y1="50%" y2="50%" />}
        {drawable && <circle cx={at(value)} cy="50%" r="2.8" />}
      </svg>
    </span>
  );
}

interface Props {
  row: Row;
  estimates: Estimates | null;
  selected: string | null;
}

function Line({ row, balance, estimates, selected }: Props & { balance: Balance }) {
  const editor = useEditor();
  const { key, id, label } = balance;
  const estimate = estimates?.byKey[key];
  const closed = row.kind === "group";
  const inside = closed ? editor.partsOf(row) : [];
  const found = inside.filter((part) => matches(part, editor.query)).length;
  const toggleDetails = (event: MouseEvent) => {
    if (event.detail < 2) editor.select(selected === key ? null : key);
  };
  return (
    <>
      <span
        class={closed ? "cw-chip cw-handle" : "cw-badge cw-handle"}
        title={`Drag to move all ${row.end - row.start} parts of ${id}`}
        data-drop="pair"
        data-row={row.id}
        data-found={found > 0 || undefined}
        {...(closed && chipState(editor, inside))}
        onPointerDown={(event) => grab(editor, event, editor.partsOf(row))}
        onClick={closed ? () => editor.fold(balance) : toggleDetails}
      >
        {closed ? (
          <span>{`${id} · ${found ? `${found} of ` : ""}${inside.length} parts`}</span>
        ) : (
          id
        )}
      </span>
      {row.runsOn && (
        <span class="cw-runs-on" data-side={row.runsOn}>
          {row.runsOn === "numerator"
            ? `+ ${balance.cut - balance.start} above`
            : `− ${balance.end - balance.cut} below`}
        </span>
      )}
      {editor.renaming === balance.origin ? (
        <NameField balance={balance} />
      ) : (
        <span
          class="cw-label"
          title={`${label}\nClick for the formula, double-click to rename`}
          data-named={balance.named || undefined}
          data-found={(balance.named && matches(label, editor.query)) || undefined}
          onClick={toggleDetails}
          onDblClick={() => editor.rename(balance)}
        >
          {label}
        </span>
      )}
      {balance.provisional && (
        <span class="cw-auto" title="Provisional: split automatically until you choose">
          auto
        </span>
      )}
      <span class="cw-rule" onClick={toggleDetails} />
      {estimates && estimate && <Interval estimate={estimate} domain={estimates.domain} />}
      <IconButton
        icon={FLIP}
        label={`Flip ${id}`}
        tabIndex={-1}
        onClick={() => editor.edit("flip", { key })}
      />
      <IconButton
        icon={closed ? EXPAND : COLLAPSE}
        label={`${closed ? "Expand" : "Collapse"} ${id}`}
        tabIndex={-1}
        onClick={() => editor.fold(balance)}
      />
    </>
  );
}

export function TreeRow(props: Props) {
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
