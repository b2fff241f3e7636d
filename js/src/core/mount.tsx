// What every view gets: styles, theme, the key guard, linked hover and notices about the kernel.
import type { RenderProps } from "@anywidget/types";
import { type ComponentType, render } from "preact";
import { Channel, KERNEL_NOTICES } from "./channel";
import { joinGroup } from "./group";
import { linkKeyedElements } from "./hover";
import { guardKeys } from "./keys";
import { Refusal } from "./refusal";
import { Store, useStore } from "./store";
import { adoptStyles, dark } from "./theme";
import { useWidget, type Widget, WidgetContext } from "./widget";

export interface Assets {
  css: string;
  vega: Widget["vega"];
}

function Notices({ spoken }: { spoken: Store<string> }) {
  const { channel } = useWidget();
  const kernel = useStore(channel.kernel);
  return (
    <div class="cw-notices">
      <div class="cw-unseen" aria-live="polite">
        {useStore(spoken)}
      </div>
      <div role="status">
        {kernel !== "ready" && (
          <div class="cw-notice" data-kernel={kernel}>
            {kernel === "busy" && <span class="cw-spinner" />}
            {KERNEL_NOTICES[kernel]}
          </div>
        )}
      </div>
      <Refusal />
    </div>
  );
}

export function mountView(
  View: ComponentType,
  props: RenderProps,
  assets: Assets,
  isStored: boolean,
) {
  const { model, host, el, signal } = props;
  const root = el.appendChild(document.createElement("div"));
  root.className = "cw";
  root.dataset.component = model.get("_component");
  adoptStyles(el, assets.css);
  guardKeys(root, signal);

  const channel = new Channel(model, signal);
  const { hover, preview } = joinGroup(model.get("_group"), signal);
  linkKeyedElements(root, hover, signal);
  channel.pending.subscribe((pending) => root.toggleAttribute("data-pending", pending));
  channel.kernel.subscribe((state) => root.toggleAttribute("data-unanswered", state !== "ready"));
  if (isStored) channel.kernel.set("gone");
  const paint = (isDark: boolean) => root.setAttribute("data-theme", isDark ? "dark" : "light");
  paint(dark.value);
  const unsubscribe = dark.subscribe(paint);

  const spoken = new Store("");
  // A live region is silent unless its text changes.
  const announce = (text: string) => spoken.set(text === spoken.value ? `${text}\u00a0` : text);
  const send = channel.send.bind(channel);
  const widget = { model, host, channel, send, hover, preview, announce, vega: assets.vega };
  render(
    <WidgetContext.Provider value={widget}>
      <View />
      <Notices spoken={spoken} />
    </WidgetContext.Provider>,
    root,
  );
  return () => {
    unsubscribe();
    render(null, root);
    root.remove();
  };
}
