// The sign matrix as text: to read, to copy, and to paste or type over.
import { useEffect, useState } from "preact/hooks";
import { Menu } from "../core/menu";
import { copyText } from "../core/transfer";
import { useTrait } from "../core/widget";
import { useEditor } from "./editor";

const STYLES = { table: "Spreadsheet", plain: "Numbers only", r: "R", python: "Python" };

/** Pads tab-separated cells so that their columns line up on screen. */
function aligned(text: string) {
  if (!text.includes("\t")) return text;
  const rows = text.split("\n").map((line) => (line ? line.split("\t") : []));
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i]?.length ?? 0)));
  const pad = (cell: string, i: number) => cell[i ? "padStart" : "padEnd"](widths[i]);
  return rows.map((row) => row.map(pad).join("\t")).join("\n");
}

function Sheet({ close }: { close: () => void }) {
  const editor = useEditor();
  const { tree, widget } = editor;
  const [style, setStyle] = useState("table");
  const [partsInRows, setPartsInRows] = useState(true);
  const [written, setWritten] = useState("");
  const [typed, setTyped] = useState<string | null>(null);
  const [error, setError] = useState<string>();
  const [copied, setCopied] = useState("");
  const order = useTrait<string[]>("_order");
  const text = typed ?? written;

  useEffect(() => {
    widget
      .send<string>("write_signs", { style, parts_in_rows: partsInRows })
      .then(({ value }) => setWritten(value ?? ""));
  }, [widget, tree, order, style, partsInRows]);

  const show = (change: () => void) => {
    change();
    setTyped(null);
    setError(undefined);
  };
  const apply = async () => {
    const refusal = await editor.edit("read_signs", { text }, { quiet: true });
    setError(refusal);
    if (!refusal) close();
  };
  const copy = () =>
    copyText(text).then(
      () => setCopied(text),
      () => setError("The browser refused to copy. Select the text and press Ctrl+C."),
    );

  const copyUnpadded = (event: ClipboardEvent) => {
    const { selectionStart, selectionEnd, value } = event.currentTarget as HTMLTextAreaElement;
    if (selectionEnd - selectionStart < value.length) return;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };

  return (
    <div class="cw-form cw-signs">
      <div class="cw-actions">
        <select
          class="cw-select"
          aria-label="Format"
          value={style}
          onChange={({ currentTarget }) => show(() => setStyle(currentTarget.value))}
        >
          {Object.entries(STYLES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <label>
          <input
            type="checkbox"
            checked={partsInRows}
            onChange={() => show(() => setPartsInRows(!partsInRows))}
          />
          Parts in rows
        </label>
        <button type="button" class="cw-button" onClick={copy}>
          {copied && copied === text ? "Copied" : "Copy"}
        </button>
      </div>
      <textarea
        class="cw-input"
        aria-label="Sign matrix text"
        aria-invalid={Boolean(error)}
        rows={Math.min(tree.parts.length + 2, 14)}
        spellcheck={false}
        value={typed ?? aligned(written)}
        onCopy={copyUnpadded}
        // So that a paste replaces the whole matrix.
        onFocus={(event) => typed === null && event.currentTarget.select()}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {error && <p role="alert">{error}</p>}
      <p class="cw-muted">
        +1 is the numerator. Paste one from R, CoDaPack or a spreadsheet, either way round.
      </p>
      <div class="cw-actions">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it. */}
        <p class="cw-order" tabIndex={0}>
          <span class="cw-muted">Without labels, it is read in this order:</span> {order.join(", ")}
        </p>
        <button
          type="button"
          class="cw-button cw-primary"
          disabled={text === written}
          onClick={apply}
        >
          Apply
        </button>
      </div>
    </div>
  );
}

export function Signs() {
  return (
    <Menu label="Sign matrix" face="Matrix">
      {(close) => <Sheet close={close} />}
    </Menu>
  );
}
