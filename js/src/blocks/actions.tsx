// Buttons, files in and out, and menus.
import { createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import { IconButton } from "../core/icons";
import { Menu } from "../core/menu";
import { RefusalInMenu } from "../core/refusal";
import { copy, download } from "../core/transfer";
import { useWidget } from "../core/widget";
import type { Props } from "./types";

type Action<Own = unknown> = Props<Own & { label: string; hint?: string; primary?: boolean }>;

const UPLOAD_PIECE = 4_000_000;

/** Closes the menu that a block is in; null outside one. */
const CloseMenu = createContext<(() => void) | null>(null);

/** What a menu does once one of its buttons is pressed. */
const AfterPress = createContext<(() => void) | null>(null);

function Press({ label, hint, primary, onClick }: Action<{ onClick?: () => unknown }>) {
  const inMenu = useContext(CloseMenu) && !primary;
  return (
    <button
      type="button"
      class={inMenu ? "cw-menu-item" : `cw-button ${primary ? "cw-primary" : ""}`}
      title={inMenu ? undefined : hint}
      disabled={!onClick}
      onClick={onClick}
    >
      {label}
      {inMenu && hint && <small>{hint}</small>}
    </button>
  );
}

export function Button(props: Action<{ icon?: "undo" }>) {
  const { block, icon, label } = props;
  const afterPress = useContext(AfterPress);
  const press = () => {
    block.emit("click");
    afterPress?.();
  };
  const click = block.handles("click") ? press : undefined;
  // Not `disabled`: undoing the last step would drop the focus, and the next key with it.
  if (icon) return <IconButton icon={icon} label={label} aria-disabled={!click} onClick={click} />;
  return <Press {...props} onClick={click} />;
}

export function Chip({ block, label }: Action) {
  const remove = ({ currentTarget }: MouseEvent) => {
    // The chip is about to go, and the next key should still reach the explorer.
    (currentTarget as Element).closest<HTMLElement>(".cw-screen")?.focus({ preventScroll: true });
    block.emit("click");
  };
  return (
    <span class="cw-tag" title={label}>
      <span>{label}</span>
      <IconButton icon="close" label={`Remove: ${label}`} onClick={remove} />
    </span>
  );
}

export function Download(props: Action<{ filename: string }>) {
  const close = useContext(CloseMenu);
  const save = async () => {
    const { error, buffers } = await props.block.emit("fetch");
    if (!error) download(props.filename, buffers[0] as DataView<ArrayBuffer>);
    close?.();
  };
  return <Press {...props} onClick={save} />;
}

export function Copy(props: Action) {
  const { announce, channel } = useWidget();
  const [copied, setCopied] = useState(false);
  const press = async () => {
    const reply = props.block.emit("fetch");
    try {
      await copy(reply.then(({ error, value }) => (error ? Promise.reject(error) : `${value}`)));
    } catch {
      if (!(await reply).error)
        channel.refusal.set("The browser did not allow copying. Try again.");
      return;
    }
    announce("Copied");
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return <Press {...props} label={copied ? "Copied ✓" : props.label} onClick={press} />;
}

export function Upload(props: Action<{ accept: string; limit: number }>) {
  const { send, channel } = useWidget();
  const close = useContext(CloseMenu);
  const picker = useRef<HTMLInputElement>(null);
  const upload = async (file: File) => {
    const { name, size } = file;
    if (size > props.limit) {
      const limit = `${props.limit / 1e6} MB`;
      return channel.refusal.set(`'${name}' is over ${limit}. Pass its path as the data instead.`);
    }
    for (let start = 0; start === 0 || start < size; start += UPLOAD_PIECE) {
      const buffers = [await file.slice(start, start + UPLOAD_PIECE).arrayBuffer()];
      const reply = await send("upload", { block: props.block.id, name, start, size }, { buffers });
      if (reply.error) break;
    }
  };
  return (
    <>
      <Press {...props} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        hidden
        accept={props.accept}
        onChange={async ({ currentTarget: input }) => {
          if (input.files?.[0]) await upload(input.files[0]);
          input.value = "";
          close?.();
        }}
      />
    </>
  );
}

export function MenuBlock({ block, label, closes, children }: Action<{ closes: boolean }>) {
  const { send, channel } = useWidget();
  // Closing is no new intent of the user's: it must not clear the refusal of the last one.
  const toggle = (open: boolean) => {
    const args = { block: block.id, open };
    return open ? send("unfold", args) : channel.tell("unfold", args);
  };
  return (
    <Menu label={label} onToggle={toggle}>
      {(close) => (
        <CloseMenu.Provider value={close}>
          <AfterPress.Provider value={closes ? close : null}>
            <div class="cw-menu">{children}</div>
            <RefusalInMenu />
          </AfterPress.Provider>
        </CloseMenu.Provider>
      )}
    </Menu>
  );
}
