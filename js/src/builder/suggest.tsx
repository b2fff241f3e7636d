// The Suggest menu. Python makes the partitions; a refusal is shown here, beside the choice.
import { useState } from "preact/hooks";
import { Menu } from "../core/menu";
import { useTrait } from "../core/widget";
import { useEditor } from "./editor";
import { labelOf } from "./tree";

/** What Python has at hand to suggest from. */
interface Sources {
  data: boolean;
  response: string | null;
  /** False where the response is itself a composition. */
  guidable: boolean;
  lookup: boolean;
  exactLimit: number;
}

// Jupyter drops the connection on a message of 10 MB.
const MOST_LOOKUP_MB = 8;
const LOOKUP_EXAMPLE = "part\tgroup\nglass\trecyclable\npaper\trecyclable\nbio\torganic";

function Choices({ close }: { close: () => void }) {
  const editor = useEditor();
  const sources = useTrait<Sources>("_sources");
  const offersFinding = useTrait<boolean>("offers_finding");
  const { parts, balances } = editor.tree;
  const mixed = balances.some((b) => b.provisional) && balances.some((b) => !b.provisional);
  const [fill, setFill] = useState(mixed);
  const [first, setFirst] = useState(parts.find((part) => editor.picked.has(part)) ?? parts[0]);
  const [lookup, setLookup] = useState<string | null>(null);
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);

  const suggest = async (method: string, args: object = {}, buffers?: ArrayBuffer[]) => {
    if (busy) return;
    setBusy(true);
    const options = { quiet: true, buffers };
    const refusal = await editor.edit("suggest", { method, fill: fill && mixed, ...args }, options);
    setBusy(false);
    setError(refusal);
    if (!refusal) close();
  };
  const item = (title: string, about: string, enabled: boolean, run: () => void) => (
    <button type="button" class="cw-menu-item" disabled={!enabled} onClick={run}>
      {title}
      <small>{about}</small>
    </button>
  );
  const principal = (method: string, title: string, about: string) =>
    item(title, sources.data ? about : "Needs data.", sources.data, () => suggest(method));
  const find = () => {
    close();
    editor.edit("find");
  };
  const upload = async (file?: File) => {
    if (!file) return;
    if (file.size > MOST_LOOKUP_MB * 1e6)
      setError(`A lookup table may have ${MOST_LOOKUP_MB} MB at most.`);
    else suggest("hierarchy", { filename: file.name }, [await file.arrayBuffer()]);
  };

  return (
    <div class="cw-suggest" aria-busy={busy}>
      {mixed && (
        <label>
          <input type="checkbox" checked={fill} onChange={() => setFill(!fill)} />
          Keep my splits: fill in only the provisional ones
        </label>
      )}
      {lookup === null ? (
        <>
          {principal(
            "principal",
            "Principal balances",
            parts.length <= sources.exactLimit
              ? "The splits that hold most of the variance, found exactly."
              : "The splits that hold most of the variance, by the constrained method.",
          )}
          {principal("ward", "Ward clusters", "Parts that vary in proportion stay together.")}
          {sources.guidable &&
            item(
              "Guided by the response",
              sources.response
                ? `The splits most related to ${sources.response}. Shows Scheffé intervals.`
                : "Needs data and a response.",
              sources.response !== null,
              () => suggest("guided"),
            )}
          {offersFinding &&
            item(
              "Find a few parts",
              sources.response
                ? `The few that predict ${sources.response}, judged on other rows.`
                : "Needs data and a response.",
              sources.response !== null,
              find,
            )}
          {sources.lookup &&
            item("Hierarchy", "The groups of the taxonomy or lookup table.", true, () =>
              suggest("hierarchy"),
            )}
          {item(
            sources.lookup ? "Hierarchy from another table…" : "Hierarchy from a table…",
            "A taxonomy, account groups or a Newick tree, pasted or from a file.",
            true,
            () => setLookup(""),
          )}
          <div class="cw-actions">
            <button type="button" class="cw-menu-item" onClick={() => suggest("pivot", { first })}>
              Pivot
              <small>Each part against the rest, starting with</small>
            </button>
            <select
              class="cw-select"
              aria-label="First part of the pivot"
              value={first}
              onChange={(event) => setFirst(event.currentTarget.value)}
            >
              {parts.map((part) => (
                <option key={part} value={part}>
                  {labelOf(editor.tree, part)}
                </option>
              ))}
            </select>
          </div>
        </>
      ) : (
        <div class="cw-form">
          <p>
            A table with a header: one column names the parts, the others their groups. Or a tree in
            Newick format.
          </p>
          <textarea
            ref={(field) => void (!lookup && field?.focus())}
            class="cw-input"
            aria-label="Lookup table"
            rows={6}
            placeholder={LOOKUP_EXAMPLE}
            value={lookup}
            onInput={(event) => setLookup(event.currentTarget.value)}
          />
          <div class="cw-actions">
            <input
              type="file"
              aria-label="Lookup file"
              onChange={(event) => upload(event.currentTarget.files?.[0])}
            />
            <button
              type="button"
              class="cw-button cw-primary"
              disabled={!lookup.trim()}
              onClick={() => upload(new File([lookup], "pasted.csv"))}
            >
              Use table
            </button>
          </div>
        </div>
      )}
      {error && <p role="alert">{error}</p>}
    </div>
  );
}

export function Suggest() {
  return <Menu label="Suggest">{(close) => <Choices close={close} />}</Menu>;
}
