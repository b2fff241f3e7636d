// The chip that stands for carried parts, and the card that shows what dropping them would make.
import { useLayoutEffect, useRef } from "preact/hooks";
import { measure } from "../core/zoom";
import { useEditor } from "./editor";
import { ROW_HEIGHT } from "./layout";
import { placeGhost, tabElements } from "./pointer";
import { cellId } from "./rows";
import { labelsOf, SIDES, type Side, shortList } from "./tree";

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
  const layer = useRef<HTMLDivElement>(null);
  const { parts = [], target, by } = editor.carry ?? {};
  const labels = labelsOf(editor.tree, parts);
  const result = editor.outcome(parts, target);

  // A popover, because a fixed position is offset inside a notebook's cell.
  useLayoutEffect(() => layer.current?.showPopover(), []);
  useLayoutEffect(() => {
    const root = layer.current?.parentElement;
    const tabs = root ? tabElements(root) : [];
    const aimedAt = target?.kind === "tab" && !result?.refused ? target.name : null;
    for (const tab of tabs.filter((each) => each.ariaSelected !== "true")) {
      tab.dataset.open = tab.dataset.tab === aimedAt ? "aimed" : "";
    }
    return () => {
      for (const tab of tabs) delete tab.dataset.open;
    };
  });
  useLayoutEffect(() => {
    const { grid } = editor;
    const root = layer.current?.parentElement;
    if (!root || !grid || by !== "keyboard") return;
    // After the tree has scrolled to the target.
    const frame = requestAnimationFrame(() => {
      const row = editor.row(target ? target.row : editor.cursor);
      const cell = row && grid.querySelector(`#${cellId(editor, row)}`);
      const tab = tabElements(root).find((each) => each.dataset.open === "aimed");
      const { box } = measure(cell ?? tab ?? root.querySelector(".cw-tray") ?? grid);
      const shift = target?.kind === "numerator" ? -1 : target?.kind === "denominator" ? 1 : 0;
      placeGhost(root, box.left + box.width / 3, box.top + shift * ROW_HEIGHT * 0.75 - 5);
    });
    return () => cancelAnimationFrame(frame);
  });

  return (
    <div ref={layer} popover="manual" class="cw-ghost" aria-hidden="true">
      <span class="cw-chip">
        <span>{labels[0]}</span>
        {parts.length > 1 && <small>+ {parts.length - 1}</small>}
      </span>
      {result && (
        <div class="cw-outcome">
          <small data-refused={result.refused}>{result.title}</small>
          {result.numerator &&
            SIDES.map((side) => (
              <Term
                key={side}
                side={side}
                parts={labelsOf(editor.tree, result[side] ?? [])}
                moved={labels}
              />
            ))}
        </div>
      )}
    </div>
  );
}
