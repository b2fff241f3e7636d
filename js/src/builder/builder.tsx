// The partition builder: a tree of nested fractions that parts are dragged around in.
import "./builder.css";
import "./chips.css";
import "./menus.css";
import "./tree.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useStore } from "../core/store";
import { useTrait, useWidget } from "../core/widget";
import { Details } from "./details";
import { Editor, EditorContext } from "./editor";
import { Ghost } from "./ghost";
import { Grid } from "./grid";
import { onBuilderKey } from "./keyboard";
import { COLUMN_WIDTH } from "./layout";
import { Search } from "./search";
import { Toolbar } from "./toolbar";
import { Selection, Start, Tray } from "./tray";
import type { Estimates, Tree } from "./tree";

const SEARCH_FROM = 13;
const SHARE_FOR_INDENTING = 0.3;

/** How many levels may be indented at the element's width. */
function useColumns(element: { current: HTMLElement | null }) {
  const [columns, setColumns] = useState(8);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const fit = Math.floor((contentRect.width * SHARE_FOR_INDENTING) / COLUMN_WIDTH);
      if (contentRect.width) setColumns(Math.min(Math.max(fit, 4), 10));
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return columns;
}

function ScheffeNote() {
  const { model } = useWidget();
  const switchOff = () => {
    model.set("scheffe", false);
    model.save_changes();
  };
  return (
    <p class="cw-builder-note">
      Scheffé intervals hold for all balances at once, so they stay valid for a partition found by
      looking at the response. Ordinary ones would be too narrow.{" "}
      <button type="button" class="cw-link" onClick={switchOff}>
        Show ordinary intervals
      </button>
    </p>
  );
}

export function SBPBuilder() {
  const widget = useWidget();
  const editor = useMemo(() => new Editor(widget), [widget]);
  const root = useRef<HTMLDivElement>(null);
  const drawn = {
    tree: useTrait<Tree>("_tree"),
    estimates: useTrait<Estimates | null>("_estimates"),
  };
  const { tree, estimates } = editor.foresight.expected ?? drawn;
  const spare = useTrait<string[]>("_spare");
  const selected = useTrait<string | null>("selected");
  const stale = useTrait<boolean>("stale");
  const scheffe = useTrait<boolean>("scheffe");
  const locked = useTrait<"parts" | "partition" | null>("locked");
  const loss = useTrait<string>("_loss");
  const firstPart = useTrait<string | null>("first_part");
  useTrait("neighbours");
  useStore(editor.version);
  useStore(widget.channel.kernel);
  useLayoutEffect(() => editor.foresight.watch(), [editor]);
  const note = editor.note || loss;
  editor.arrange(tree, useColumns(root));
  useMemo(() => {
    const known = new Set([...tree.parts, ...spare]);
    editor.picked = new Set([...editor.picked].filter((part) => known.has(part)));
    if (firstPart) editor.picked.add(firstPart);
  }, [editor, tree, spare, firstPart]);

  const chosen = tree.balances.find((balance) => balance.key === selected);
  useLayoutEffect(() => chosen && editor.reveal(chosen), [chosen?.origin]);

  const unclear = Object.values(estimates?.byKey ?? {}).some((each) => each[5] === "Unclear");
  const empty = tree.parts.length === 0;
  const searchable =
    Math.max(tree.parts.length, spare.length) >= SEARCH_FROM || editor.query !== "";
  return (
    <EditorContext.Provider value={editor}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: keys bubble here from the controls. */}
      <div
        ref={root}
        class="cw-builder"
        data-carrying={editor.carry?.by}
        data-locked={editor.locked || undefined}
        data-stale={stale || undefined}
        onKeyDown={(event) => onBuilderKey(editor, event)}
      >
        <div class="cw-builder-main">
          <Toolbar />
          {searchable && <Search spare={spare} />}
          {!empty && (
            <div class="cw-builder-hint">
              <span>
                {editor.locked
                  ? "Locked. Click a line for its formula."
                  : "Drag parts across the lines, or onto each other."}
              </span>
              {estimates && <span>{stale ? "Out of date" : estimates.caption}</span>}
            </div>
          )}
          {empty ? <Start spare={spare} /> : <Grid estimates={estimates} selected={selected} />}
          {!locked && <Tray spare={spare} />}
        </div>
        {!empty && editor.picked.size > 0 && <Selection />}
        {chosen && <Details balance={chosen} estimates={estimates} />}
        <p class="cw-builder-keys" id={`${editor.uid}-keys`} hidden={!editor.usesKeys}>
          Arrows move,{" "}
          {!editor.locked && "Space picks up and drops, S selects, F flips, R renames, "}
          Enter shows the formula.
        </p>
        <div role="status">{note && <p class="cw-builder-note">{note}</p>}</div>
        {unclear && !stale && (
          <p class="cw-builder-note">
            <b>?</b> marks an unclear balance: a second opinion does not confirm it.
          </p>
        )}
        {scheffe && estimates?.optional && <ScheffeNote />}
        <div class="cw-grip" />
        {editor.carry && <Ghost />}
      </div>
    </EditorContext.Provider>
  );
}
