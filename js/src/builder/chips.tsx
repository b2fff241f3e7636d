// What is dragged: a part, or a collapsed group.
// biome-ignore-all lint/a11y: these are inside a grid that holds the focus and handles all keys.
import { type Editor, useEditor } from "./editor";
import { pickBetween } from "./keyboard";
import type { Row } from "./layout";
import { grab } from "./pointer";
import { type Balance, bothNames, labelsOf, partMatches, shortList, shortName } from "./tree";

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

export function Part({ row }: { row: Row }) {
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
      title={bothNames(editor.tree, part)}
      data-part={part}
      data-drop="pair"
      data-row={row.id}
      data-found={partMatches(editor.tree, part, editor.query) || undefined}
      {...chipState(editor, [part])}
      onPointerDown={(event) => grab(editor, event, [part])}
      onClick={click}
    >
      <span>{shortName(editor.tree, part)}</span>
    </span>
  );
}

/** What a collapsed balance holds. It is dragged and paired with like a part. */
export function Stack({ row, balance }: { row: Row; balance: Balance }) {
  const editor = useEditor();
  const parts = editor.partsOf(row);
  const found = parts.filter((part) => partMatches(editor.tree, part, editor.query));
  return (
    <span
      class="cw-chip cw-bundle"
      title={`${shortList(labelsOf(editor.tree, parts), 20)}\nClick to expand`}
      data-drop="pair"
      data-row={row.id}
      data-found={found.length > 0 || undefined}
      {...chipState(editor, parts)}
      onPointerDown={(event) => grab(editor, event, parts)}
      onClick={() => editor.fold(balance)}
    >
      <span>{balance.named ? balance.label : shortName(editor.tree, found[0] ?? parts[0])}</span>
      <small>{balance.named ? `${parts.length} parts` : `+ ${parts.length - 1}`}</small>
    </span>
  );
}
