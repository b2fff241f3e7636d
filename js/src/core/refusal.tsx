// Why Python refused the last intent: over the widget, or in the open menu that would cover it.
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./icons";
import { useStore } from "./store";
import { useWidget } from "./widget";

function Alert() {
  const { channel } = useWidget();
  const refusal = useStore(channel.refusal);
  const alert = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (alert.current?.closest("[popover]")) alert.current.scrollIntoView({ block: "nearest" });
  }, [refusal]);
  return refusal ? (
    <div ref={alert} class="cw-notice cw-refusal" role="alert">
      <span>{refusal}</span>
      <IconButton icon="close" label="Dismiss" onClick={() => channel.refusal.set(null)} />
    </div>
  ) : null;
}

export function Refusal() {
  return useStore(useWidget().channel.openMenus) ? null : <Alert />;
}

export function RefusalInMenu() {
  const { openMenus } = useWidget().channel;
  useLayoutEffect(() => {
    openMenus.set(openMenus.value + 1);
    return () => openMenus.set(openMenus.value - 1);
  }, [openMenus]);
  return <Alert />;
}
