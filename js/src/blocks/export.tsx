// The menu of a table or chart: copy it, or save it as a file.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../core/icons";
import { Menu } from "../core/menu";
import { asHtml, asText, type Copied } from "../core/tabular";
import { copy, download } from "../core/transfer";
import { useWidget } from "../core/widget";
import "./export.css";
import type { Handle } from "./types";

const SAVE_ICON = "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10";
const FILES = { ".docx": "Save for Word", ".xlsx": "Save for Excel", ".csv": "Save as CSV" };

interface Props {
  block: Handle;
  title: string;
  /** Its cells as they are printed. Without it there is only a picture to save. */
  table?: () => Copied;
  /** Further items, which go first. */
  children?: (close: () => void) => ComponentChildren;
}

export function ExportMenu({ block, title, table, children }: Props) {
  const { send, announce, channel, model } = useWidget();
  const [copied, setCopied] = useState(false);

  // Nothing is awaited before the clipboard is written, or Safari would refuse.
  const copyTable = (cells: Copied, close: () => void) =>
    copy({ "text/html": asHtml(cells), "text/plain": asText(cells) })
      .then(() => {
        announce("Copied");
        setCopied(true);
        setTimeout(() => setCopied(false), 1500);
      })
      .catch(() => channel.refusal.set("The browser did not allow copying. Try again."))
      .finally(close);

  const save = async (suffix: string) => {
    const { error, buffers } = await send("export_block", { block: block.id, suffix });
    if (!error) download(`${title.slice(0, 80)}${suffix}`, buffers[0] as DataView<ArrayBuffer>);
  };

  const item = (label: string, onClick: () => unknown) => (
    <button key={label} type="button" class="cw-menu-item" onClick={onClick}>
      {label}
    </button>
  );
  const files = Object.entries(model.get("_exports_blocks") ? FILES : {}) as [string, string][];
  const face = <Icon icon={copied ? "check" : SAVE_ICON} />;
  return (
    <Menu label={`Save ${title}`} class="cw-icon-button cw-export" face={face}>
      {(close) => (
        <>
          {children?.(close)}
          {table && item("Copy as a table", () => copyTable(table(), close))}
          {files
            .filter(([suffix]) => table || suffix === ".docx")
            .map(([suffix, label]) => item(label, () => save(suffix).then(close)))}
        </>
      )}
    </Menu>
  );
}
