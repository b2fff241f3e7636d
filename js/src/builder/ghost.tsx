// The card that goes with carried parts and shows what dropping them would make.
import { useLayoutEffect, useRef } from "preact/hooks";
import { useEditor } from "./editor";
import { cellId } from "./rows";
import { SIDES, type Side, shortList } from "./tree";

function Term({ side, parts, moved }: { side: Side; parts: string[]; moved: string[] }) {
  const carried = parts.filter((part) => moved.includes(part));
  const others = parts.filter((part) => !moved.includes(part));
  return (
    <div data-side={side}>
      <b>{shortList(carried, 3)}</b>
      {carried.length > 0 && others.length > 0 && ", "}
      {shortList(others)}
    </div>
  );
}

export function Ghost() {
  const editor = useEditor();
  const card = useRef<HTMLDivElement>(null);
  const { parts = [], target, by } = editor.carry ?? {};
  const result = editor.outcome(parts, target);

  // A popover, because a fixed position is offset inside a notebook's cell.
  useLayoutEffect(() => card.current?.showPopover(), []);
  useLayoutEffect(() => {
    const [element, grid] = [card.current, editor.grid];
    if (!element || !grid || by !== "keyboard") return;
    const frame = requestAnimationFrame(() => {
      const row = editor.row(target ? target.row : editor.cursor);
      const cell = row && grid.querySelector(`#${cellId(editor, row)}`);
      const left = grid.getBoundingClientRect().right - element.offsetWidth - 16;
      const top = (cell ?? grid).getBoundingClientRect().bottom + 6;
      element.style.translate = `${left}px ${Math.min(top, innerHeight - element.offsetHeight)}px`;
    });
    return () => cancelAnimationFrame(frame);
  });

  return (
    <div ref={card} popover="manual" class="cw-ghost" aria-hidden="true">
      {result && <small data-refused={result.refused}>{result.title}</small>}
      {result?.numerator ? (
        SIDES.map((side) => (
          <Term key={side} side={side} parts={result[side] ?? []} moved={parts} />
        ))
      ) : (
        <b>{shortList(parts, 3)}</b>
      )}
    </div>
  );
}
