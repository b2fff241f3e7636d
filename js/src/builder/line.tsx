// A balance's row: its badge, name, fraction line, estimate and buttons.
// biome-ignore-all lint/a11y: these are inside a grid that holds the focus and handles all keys.
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../core/icons";
import { Stack } from "./chips";
import { useEditor } from "./editor";
import { COLLAPSE, EXPAND, FLIP } from "./glyphs";
import type { Row } from "./layout";
import { grab } from "./pointer";
import { type Balance, type Estimate, type Estimates, matches } from "./tree";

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
  const [value, low, high, text, bounds, verdict] = estimate;
  const at = (x: number) => `${(100 * (x - domain[0])) / (domain[1] - domain[0])}%`;
  const drawable = value !== null && low !== null && high !== null;
  return (
    <span
      class="cw-estimate"
      title={`${bounds}\nDoes it matter? ${verdict}`}
      data-verdict={verdict}
    >
      <b>
        {text}
        {verdict === "Unclear" && "?"}
      </b>
      <small>{bounds}</small>
      <svg aria-hidden="true">
        <line class="cw-zero" x1={at(0)} x2={at(0)} y1="0" y2="100%" />
        {drawable && <line x1={at(low)} x2={at(high)} y1="50%" y2="50%" />}
        {drawable && <circle cx={at(value)} cy="50%" r="2.8" />}
        {drawable && verdict === "Unclear" && (
          <circle class="cw-half" cx={at(value)} cy="50%" r="2.8" />
        )}
      </svg>
    </span>
  );
}

export interface RowProps {
  row: Row;
  estimates: Estimates | null;
  selected: string | null;
}

export function Line({ row, balance, estimates, selected }: RowProps & { balance: Balance }) {
  const editor = useEditor();
  const { key, id, label, named } = balance;
  const estimate = estimates?.byKey[key];
  const closed = row.kind === "group";
  const renaming = editor.renaming === balance.origin;
  const clickable = {
    title: `${label}\nClick for the formula, double-click to rename`,
    onClick: ({ detail }: MouseEvent) => detail < 2 && editor.select(selected === key ? null : key),
    onDblClick: () => editor.rename(balance),
  };
  return (
    <>
      <span
        {...clickable}
        class="cw-handle"
        title={`${label}\nClick for the formula, drag to move the whole group`}
        data-drop="pair"
        data-row={row.id}
        onPointerDown={(event) => grab(editor, event, editor.partsOf(row))}
      >
        {id}
      </span>
      {row.runsOn && (
        <span class="cw-runs-on">
          {row.runsOn === "numerator"
            ? `+ ${balance.cut - balance.start} above`
            : `− ${balance.end - balance.cut} below`}
        </span>
      )}
      {renaming && <NameField balance={balance} />}
      {!renaming && closed && <Stack row={row} balance={balance} />}
      {!renaming && !closed && named && (
        <span
          {...clickable}
          class="cw-label"
          data-found={matches(label, editor.query) || undefined}
        >
          {label}
        </span>
      )}
      {!closed && balance.provisional && (
        <span {...clickable} class="cw-auto" title="Split automatically, until you choose">
          provisional
        </span>
      )}
      <span {...clickable} class="cw-rule" />
      {estimates && estimate && <Interval estimate={estimate} domain={estimates.domain} />}
      {!editor.locked && (
        <IconButton
          icon={FLIP}
          label={`Flip ${id}`}
          tabIndex={-1}
          onClick={() => editor.edit("flip", { key })}
        />
      )}
      <IconButton
        icon={closed ? EXPAND : COLLAPSE}
        label={`${closed ? "Expand" : "Collapse"} ${id}`}
        tabIndex={-1}
        onClick={() => editor.fold(balance)}
      />
    </>
  );
}
