// The columns that could be parts but are not, and the bar that acts on a selection.
import { useState } from "preact/hooks";
import { IconButton } from "../core/icons";
import { chipState } from "./chips";
import { useEditor } from "./editor";
import { pickUp } from "./keyboard";
import { grab } from "./pointer";
import { bothNames, labelOf, partMatches } from "./tree";

const MOST_SHOWN = 250;
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function Tray({ spare }: { spare: string[] }) {
  const editor = useEditor();
  const [current, setCurrent] = useState("");
  const found = editor.query
    ? spare.filter((name) => partMatches(editor.tree, name, editor.query))
    : spare;
  const shown = found.slice(0, MOST_SHOWN);
  const stop = shown.includes(current) ? current : shown[0];
  const empty = editor.rows.length === 0;

  const click = (event: MouseEvent, name: string) => {
    const ends = [shown.indexOf(stop), shown.indexOf(name)];
    if (event.shiftKey) editor.pick(shown.slice(Math.min(...ends), Math.max(...ends) + 1), true);
    else editor.pick([name]);
    setCurrent(name);
  };
  const onKey = (event: KeyboardEvent, name: string) => {
    const chip = event.currentTarget as HTMLElement;
    if (event.key in STEPS) {
      const index = shown.indexOf(name) + STEPS[event.key];
      setCurrent(shown[index] ?? name);
      (chip.parentElement?.querySelectorAll("button")[index] ?? chip).focus();
    } else if (event.key.toLowerCase() === "s" && !event.ctrlKey && !event.metaKey) {
      editor.pick([name]);
    } else if (event.key === " " && !empty) pickUp(editor, [name]);
    else return;
    event.preventDefault();
  };

  const aimedAt = editor.carry?.target?.kind === "tray" && editor.carry;
  return (
    <fieldset
      class="cw-tray"
      aria-label="Columns not in the composition"
      data-drop="tray"
      data-empty={empty || undefined}
      data-target={aimedAt && editor.outcome(aimedAt.parts, aimedAt.target) ? "" : undefined}
    >
      <span class="cw-muted">{empty ? "Columns" : "Not in the composition"}</span>
      {shown.map((name) => (
        <button
          key={name}
          type="button"
          class="cw-chip"
          title={bothNames(editor.tree, name)}
          tabIndex={name === stop ? 0 : -1}
          aria-pressed={editor.picked.has(name)}
          data-part={name}
          {...chipState(editor, [name])}
          onPointerDown={(event) => grab(editor, event, [name])}
          onClick={(event) => click(event, name)}
          onKeyDown={(event) => onKey(event, name)}
        >
          <span>{labelOf(editor.tree, name)}</span>
        </button>
      ))}
      {spare.length === 0 && <i class="cw-muted">drop a part here to leave it out</i>}
      {spare.length > shown.length && (
        <i class="cw-muted">
          {spare.length - shown.length} {editor.query ? "hidden by the search" : "more: search"}
        </i>
      )}
    </fieldset>
  );
}

/** What can be done with the selected parts without dragging them. */
export function Selection() {
  const editor = useEditor();
  const parts = [...editor.picked];
  const all = editor.tree.parts;
  const inside = parts.filter((part) => all.includes(part));
  const outside = parts.filter((part) => !all.includes(part));
  const action = (label: string, run: () => void) => (
    <button
      type="button"
      class="cw-button"
      onClick={() => {
        run();
        editor.focus();
      }}
    >
      {label}
    </button>
  );
  return (
    <div class="cw-selection">
      <b>{parts.length} selected</b>
      {outside.length > 0 && action("Add", () => editor.add(outside))}
      {inside.length < all.length &&
        action("Set against the rest", () =>
          editor.relocate("pair", parts, { key: editor.tree.balances[0].key }),
        )}
      {inside.length > 0 && action("Take out", () => editor.drop(inside, { kind: "tray" }))}
      {editor.tabs.map((tab) => action(`Move to ${tab.label}`, () => editor.drop(parts, tab)))}
      <IconButton
        icon="close"
        label="Clear the selection"
        onClick={() => editor.pick(parts, false)}
      />
    </div>
  );
}

/** Stands in for the tree until there is a composition. */
export function Start({ spare }: { spare: string[] }) {
  const editor = useEditor();
  const parts = [...editor.picked];
  const aimedAt = editor.carry?.target?.kind === "start";
  return (
    <div class="cw-start" data-drop="start" data-target={aimedAt || undefined}>
      <b>{spare.length > 1 ? "Which columns are parts of a whole?" : "There are no parts yet"}</b>
      <span class="cw-muted">
        {spare.length > 1
          ? "Click two or more below, or drag them here. Shift-click selects a range."
          : editor.tabs.length
            ? "Open another tab, and drag two or more of its parts onto this one."
            : "A composition needs at least two numeric columns."}
      </span>
      {spare.length > 1 && (
        <div>
          <button
            type="button"
            class="cw-button cw-primary"
            disabled={parts.length < 2}
            onClick={() => editor.add(parts)}
          >
            {parts.length < 2 ? "Use as parts" : `Use these ${parts.length} parts`}
          </button>
          <button type="button" class="cw-button" onClick={() => editor.pick(spare)}>
            {parts.length < spare.length ? "Select all" : "Select none"}
          </button>
        </div>
      )}
    </div>
  );
}
