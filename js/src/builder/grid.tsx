// The scrolling tree. Only the rows in view are in the page, however many parts there are.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useStore } from "../core/store";
import { useEditor } from "./editor";
import { onTreeKey } from "./keyboard";
import { COLUMN_WIDTH, ROW_HEIGHT, type Row, rowsOn } from "./layout";
import { cellId, TreeRow } from "./rows";
import { type Estimates, SIDES, type Side } from "./tree";

const USUAL_ROWS_IN_VIEW = 18;
const SPARE_ROWS = 6;
const ROOMY_COLUMNS = 5;
const PADDING = 4;

function box(row: Row, [first, last]: [number, number]) {
  const height = (last - first + 1) * ROW_HEIGHT;
  return {
    top: first * ROW_HEIGHT,
    height,
    left: row.column * COLUMN_WIDTH,
    "--colour": row.balance?.colour,
  };
}

/** The bracket that spans one side of a line, with its sign. */
function Rail({ line, side }: { line: Row; side: Side }) {
  return (
    <div
      class="cw-rail"
      style={box(line, rowsOn(line, side))}
      title={`The ${side} of ${line.balance?.id}`}
      data-rail={line.balance?.id}
      data-side={side}
      data-drop={side}
      data-row={line.id}
      data-provisional={line.balance?.provisional || undefined}
    />
  );
}

/** Tints what a drop is aimed at, or else the two sides of the balance being pointed at. */
function Highlight({ selected }: { selected: string | null }) {
  const editor = useEditor();
  const key = useStore(editor.widget.hover) ?? selected;
  const { parts = [], target } = editor.carry ?? {};
  const row = editor.carry
    ? editor.outcome(parts, target) && editor.row(target?.row)
    : editor.rows.find((candidate) => candidate.balance?.key === key);
  if (!row) return null;
  if (target?.kind === "pair") {
    return <div class="cw-area" data-pair style={box(row, [row.first, row.last])} />;
  }
  if (row.kind !== "line") return null;
  return (
    <>
      {SIDES.filter((side) => !target || target.kind === side).map((side) => (
        <div
          key={side}
          class="cw-area"
          data-side={side}
          data-target={target ? "" : undefined}
          style={box(row, rowsOn(row, side))}
        />
      ))}
    </>
  );
}

interface Props {
  estimates: Estimates | null;
  selected: string | null;
}

export function Grid({ estimates, selected }: Props) {
  const editor = useEditor();
  const { rows } = editor;
  const grid = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [rowsInView, setRowsInView] = useState(USUAL_ROWS_IN_VIEW);
  const readScroll = () => setTopRow(Math.floor((grid.current?.scrollTop ?? 0) / ROW_HEIGHT));

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setRowsInView(Math.max(Math.ceil(contentRect.height / ROW_HEIGHT), USUAL_ROWS_IN_VIEW)),
    );
    if (grid.current) observer.observe(grid.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = grid.current;
    editor.grid = element;
    const row = editor.row(editor.wanted);
    editor.wanted = "";
    if (element && row && element.clientHeight) {
      const highest = (row.index - 1) * ROW_HEIGHT;
      const lowest = (row.index + 2) * ROW_HEIGHT + 2 * PADDING - element.clientHeight;
      const nearest = Math.min(Math.max(element.scrollTop, lowest), highest);
      const jump = Math.abs(nearest - element.scrollTop) > 2 * ROW_HEIGHT;
      element.scrollTop = jump ? (highest + lowest) / 2 : nearest;
      readScroll();
    }
  });

  const first = Math.min(topRow, Math.max(rows.length - rowsInView, 0)) - SPARE_ROWS;
  const last = first + rowsInView + 2 * SPARE_ROWS;
  const inView = ([from, to]: [number, number]) => to >= first && from <= last;
  const shown = rows.filter((row) => inView([row.index, row.index]) || row.id === editor.cursor);
  const rails = rows
    .filter((row) => row.kind === "line")
    .flatMap((line) =>
      SIDES.filter((side) => side !== line.runsOn && inView(rowsOn(line, side))).map((side) => (
        <Rail key={line.id + side} line={line} side={side} />
      )),
    );

  return (
    // biome-ignore lint/a11y/useSemanticElements: a table cannot place its rows freely.
    <div
      ref={grid}
      role="grid"
      class="cw-tree"
      tabIndex={0}
      style={{ paddingBlock: PADDING }}
      data-crowded={
        rows.some((row) => row.kind === "group" || row.column > ROOMY_COLUMNS) || undefined
      }
      aria-label="Partition"
      aria-describedby={`${editor.uid}-keys`}
      aria-rowcount={rows.length}
      aria-multiselectable
      aria-activedescendant={cellId(editor, editor.row(editor.cursor))}
      onScroll={readScroll}
      onKeyDown={(event) => onTreeKey(editor, event)}
      onKeyUp={({ target }) =>
        target === grid.current && !editor.usesKeys && editor.update({ usesKeys: true })
      }
      onBlur={() => editor.carry?.by === "keyboard" && editor.cancel()}
      // The focus stays on the grid, not on a button that an edit may remove.
      onClick={(event) => {
        if ((event.target as Element).closest("button")) editor.focus();
        if (editor.usesKeys) editor.update({ usesKeys: false });
      }}
    >
      <div class="cw-sheet" style={{ height: rows.length * ROW_HEIGHT }}>
        <div aria-hidden="true">
          <Highlight selected={selected} />
          {rails}
        </div>
        {shown.map((row) => (
          <TreeRow key={row.id} row={row} estimates={estimates} selected={selected} />
        ))}
      </div>
    </div>
  );
}
