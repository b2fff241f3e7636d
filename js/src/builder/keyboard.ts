// The tree's keys. Whatever a pointer can do, they can.
import type { Editor } from "./editor";
import type { Row } from "./layout";
import { allTargets, sameTarget, type Target } from "./targets";
import { labelsOf, shortList } from "./tree";

export const KEYS = [
  ["↑ ↓", "Go to a part or balance"],
  ["Space", "Pick up, then drop"],
  ["Esc", "Cancel, or clear the selection"],
  ["S, Shift+↑ ↓", "Select several parts"],
  ["Enter", "Show a balance's formula"],
  ["F", "Flip"],
  ["R, F2", "Rename"],
  ["K", "Keep a provisional split"],
  ["← →", "Collapse, expand"],
  ["Delete", "Take out of the composition"],
  ["/", "Search"],
  ["Ctrl+Z, Ctrl+Y", "Undo, redo"],
];

const spoken = (editor: Editor, parts: string[]) => shortList(labelsOf(editor.tree, parts));

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -16,
  PageDown: 16,
  Home: -Infinity,
  End: Infinity,
};

const stepped = <T>(items: T[], from: number, step: number) =>
  items[Math.min(Math.max(from + step, 0), items.length - 1)];

export function pickUp(editor: Editor, grabbed: string[]) {
  if (editor.locked) return editor.update({ note: "The partition is locked." });
  const parts = editor.withPicked(grabbed);
  if (!editor.rows.length) return editor.drop(parts, { kind: "start" });
  const said = `Picked up ${spoken(editor, parts)}. Arrows choose a place, Space drops, Escape cancels.`;
  editor.focus();
  editor.update({ carry: { parts, by: "keyboard" }, said });
}

/** Steps to the next target that would accept the carried parts, and says what it would do. */
function aim(editor: Editor, parts: string[], from: Target | undefined, step: number) {
  const targets: Target[] = [...editor.tabs, ...allTargets(editor.rows), { kind: "tray" }];
  const here = from ?? { kind: "pair", row: editor.cursor };
  const usable = targets.filter((t) => sameTarget(t, here) || editor.outcome(parts, t));
  const place = usable.findIndex((t) => sameTarget(t, here));
  const target = stepped(usable, place, step);
  const result = editor.outcome(parts, target);
  if (!result) return;
  const { title, numerator, denominator } = result;
  const ratio =
    numerator && denominator && `${spoken(editor, numerator)} over ${spoken(editor, denominator)}`;
  const said = ratio ? `${title}: ${ratio}.` : `${title}.`;
  editor.update({ carry: { parts, target, by: "keyboard" }, said, wanted: target.row ?? "" });
}

function whileCarrying(editor: Editor, key: string) {
  const { parts = [], target } = editor.carry ?? {};
  const balance = editor.row(target?.row)?.balance;
  if (key in STEPS) aim(editor, parts, target, STEPS[key]);
  else if (key === " " || key === "Enter") editor.drop(parts, target);
  else if (key === "Escape") editor.cancel();
  else if (key === "ArrowRight" && balance) editor.fold(balance, false);
  else return false;
  return true;
}

function walk(editor: Editor, row: Row, step: number, selecting: boolean) {
  // Lines alternate with parts, and selecting skips them.
  const stride = selecting && row.kind !== "line" ? 2 : 1;
  const next = stepped(editor.rows, row.index, step * stride);
  if (selecting) pickBetween(editor, row, next);
  editor.goTo(next.id);
}

export function pickBetween(editor: Editor, from: Row, to: Row) {
  const between = editor.rows.slice(
    Math.min(from.index, to.index),
    Math.max(from.index, to.index) + 1,
  );
  editor.pick(between.filter((row) => row.kind !== "line").flatMap(editor.partsOf), true);
}

function onRow(editor: Editor, row: Row, event: KeyboardEvent) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const parts = editor.partsOf(row);
  // On a part, a balance's keys act on the balance that the part is directly in.
  const balance = row.balance ?? row.parent?.balance;
  if (!balance) return false;
  const selected = editor.widget.model.get("selected");
  if (key in STEPS) walk(editor, row, STEPS[key], event.shiftKey);
  else if (key === "Enter" && row.balance) {
    editor.select(selected === balance.key ? null : balance.key);
  } else if (key === " " || key === "Enter") pickUp(editor, parts);
  else if (key === "s") editor.pick(parts);
  else if (key === "f") editor.edit("flip", { key: balance.key });
  else if (key === "k") editor.edit("keep", { key: balance.key });
  else if (key === "r" || key === "F2") editor.rename(balance);
  else if (key === "ArrowRight" && row.balance) editor.fold(balance, false);
  else if (key === "ArrowLeft" && row.kind === "line") editor.fold(balance, true);
  else if (key === "ArrowLeft" && row.parent) editor.reveal(row.parent.balance);
  else if (key === "Delete" || key === "Backspace") {
    editor.drop(editor.withPicked(parts), { kind: "tray" });
  } else return false;
  return true;
}

export function onTreeKey(editor: Editor, event: KeyboardEvent) {
  const row = editor.row(editor.cursor);
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (event.target !== event.currentTarget || modified || !row) return;
  if (editor.carry ? whileCarrying(editor, event.key) : onRow(editor, row, event)) {
    event.preventDefault();
  }
}

/** Keys that work anywhere in the builder, outside its text fields and menus. */
export function onBuilderKey(editor: Editor, event: KeyboardEvent) {
  const root = event.currentTarget as HTMLElement;
  if (event.defaultPrevented || (event.target as Element).closest("input, [popover]")) return;
  const key = event.key.toLowerCase();
  const command = event.ctrlKey || event.metaKey;
  if (command && key === "z") editor.edit(event.shiftKey ? "redo" : "undo");
  else if (command && key === "y") editor.edit("redo");
  else if (key === "/") root.querySelector<HTMLElement>(".cw-search")?.focus();
  else if (key === "escape" && editor.picked.size) editor.pick([...editor.picked], false);
  else if (key === "escape" && editor.widget.model.get("selected")) editor.select(null);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
