// What is being pointed at, shared by the widgets of one link group. It never reaches Python.
import type { Store } from "./store";

export type Hover = Store<string | null>;

/** Pointing at or focusing an element with `data-key` gives `data-lit` to all with that key. */
export function linkKeyedElements(root: HTMLElement, hover: Hover, signal: AbortSignal) {
  const point = (event: Event) => {
    const target = event.target as Element;
    // A chart reports for itself which of its marks is under the pointer.
    if (target.closest(".cw-plot")) return;
    hover.set(target.closest("[data-key]")?.getAttribute("data-key") ?? null);
  };
  root.addEventListener("pointerover", point, { signal });
  root.addEventListener("focusin", point, { signal });
  root.addEventListener("pointerleave", () => hover.set(null), { signal });
  const unsubscribe = hover.subscribe((key) => {
    for (const lit of root.querySelectorAll("[data-lit]")) lit.removeAttribute("data-lit");
    if (key === null) return;
    for (const match of root.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)) {
      match.setAttribute("data-lit", "");
    }
  });
  signal.addEventListener("abort", unsubscribe);
}
