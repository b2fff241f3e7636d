// What the widgets of one link group share within the page.
import type { Hover } from "./hover";
import { Preview } from "./preview";
import { Store } from "./store";

const groups = new Map<string, { hover: Hover; preview: Preview; views: number }>();

export function joinGroup(name: string, signal: AbortSignal) {
  const group = groups.get(name) ?? {
    hover: new Store<string | null>(null),
    preview: new Preview(),
    views: 0,
  };
  groups.set(name, group);
  group.views += 1;
  signal.addEventListener("abort", () => {
    if (--group.views === 0) groups.delete(name);
  });
  return group;
}
