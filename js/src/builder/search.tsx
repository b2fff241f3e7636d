import { useState } from "preact/hooks";
import { useEditor } from "./editor";
import { overview } from "./layout";
import { labelOf, matches, partMatches } from "./tree";

/** Finds parts and named balances, opening the groups that hide them, and filters the tray. */
export function Search({ spare }: { spare: string[] }) {
  const editor = useEditor();
  const [turn, setTurn] = useState(0);
  const find = (query: string) => [
    ...editor.tree.parts.filter((part) => partMatches(editor.tree, part, query)),
    ...editor.tree.balances.filter((balance) => balance.named && matches(balance.label, query)),
  ];
  const found = find(editor.query);
  const parts = [...editor.tree.parts, ...spare].filter((part) =>
    partMatches(editor.tree, part, editor.query),
  );

  const folded = editor.rows.some((row) => row.kind === "group");

  const show = (query: string, wanted: number) => {
    const hits = find(query);
    const index = (wanted + hits.length) % hits.length || 0;
    const hit = hits[index];
    const name = typeof hit === "string" ? labelOf(editor.tree, hit) : hit?.label;
    const said = hit ? `${name}, ${index + 1} of ${hits.length}.` : "No match in the tree.";
    setTurn(index);
    editor.update({ query, said: query && said });
    if (hit) editor.reveal(hit);
  };
  const onKey = (event: KeyboardEvent) => {
    if (event.key === "Enter") show(editor.query, turn + (event.shiftKey ? -1 : 1));
    else if (event.key === "ArrowDown") editor.focus();
    else if (event.key === "Escape") {
      show("", 0);
      editor.focus();
    } else return;
    event.preventDefault();
  };

  return (
    <div class="cw-finder">
      <input
        type="search"
        class="cw-input cw-search"
        aria-label="Find a part"
        placeholder="Find a part"
        value={editor.query}
        onInput={(event) => show(event.currentTarget.value, 0)}
        onKeyDown={onKey}
      />
      {found.length > 1 && (
        <button
          type="button"
          class="cw-button cw-quiet"
          title="Next match (Enter)"
          onClick={() => show(editor.query, turn + 1)}
        >
          {Math.min(turn + 1, found.length)} of {found.length}
        </button>
      )}
      {editor.query && !found.length && !parts.length && <span class="cw-muted">No match</span>}
      {parts.length > 0 && (
        <button type="button" class="cw-button" onClick={() => editor.pick(parts, true)}>
          Select {parts.length > 1 ? `all ${parts.length}` : "it"}
        </button>
      )}
      {(folded || overview(editor.tree).size > 0) && (
        <button
          type="button"
          class="cw-button"
          onClick={() => editor.update({ collapsed: folded ? new Set() : overview(editor.tree) })}
        >
          {folded ? "Expand all" : "Overview"}
        </button>
      )}
    </div>
  );
}
