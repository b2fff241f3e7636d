// What a view knows of its widget: traits to read, intents to send, and the shared hover.
import type { AnyModel, Host } from "@anywidget/types";
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Channel } from "./channel";
import type { Hover } from "./hover";
import { current, type Preview } from "./preview";

export interface Widget {
  model: AnyModel;
  host: Host;
  channel: Channel;
  send: Channel["send"];
  hover: Hover;
  preview: Preview;
  /** Says something to screen readers. */
  announce: (text: string) => void;
  vega: () => Promise<typeof import("../vega")>;
}

export const WidgetContext = createContext<Widget>(null as never);

export const useWidget = () => useContext(WidgetContext);

/** A synced trait's value; the component is redrawn when Python changes it. */
export function useTrait<T>(name: string): T {
  const { model } = useWidget();
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listener = () => redraw({});
    model.on(`change:${name}`, listener);
    return () => model.off(`change:${name}`, listener);
  }, [model, name]);
  return model.get(name);
}

/** A block's entry: Python's, or that of a preview. */
export function useEntry(name: string): string | null {
  const { model, preview } = useWidget();
  const read = () =>
    current(preview.shown.value, model.get("block-edition"))?.entries[name] ?? model.get(name);
  const [, redraw] = useState<string | null>(read);
  useLayoutEffect(() => {
    const listener = () => redraw(read());
    const events = [`change:${name}`, "change:block-edition"];
    for (const event of events) model.on(event, listener);
    const unsubscribe = preview.shown.subscribe(listener);
    return () => {
      for (const event of events) model.off(event, listener);
      unsubscribe();
    };
  }, [model, name]);
  return read();
}
