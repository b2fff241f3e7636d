import { measure, zoomOf } from "../core/zoom";

const GAP = 14;

function written(content: unknown) {
  if (typeof content !== "object") return String(content);
  return Object.entries(content as object)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");
}

/** Plain text beside the pointer. It is a popover, so that no cell or scroll box clips it. */
export class Tooltip {
  #box = Object.assign(document.createElement("div"), {
    className: "cw-popover cw-tooltip",
    popover: "manual",
  });

  constructor(chart: HTMLElement, signal: AbortSignal) {
    chart.after(this.#box); // Vega empties the chart's own element
    chart.addEventListener("pointerleave", () => this.#box.togglePopover(false), { signal });
    signal.addEventListener("abort", () => this.#box.remove());
  }

  show({ clientX, clientY, buttons }: PointerEvent, content: unknown) {
    const box = this.#box;
    const visible = Boolean(content) && buttons === 0;
    box.togglePopover(visible);
    if (!visible) return;
    box.textContent = written(content);
    const [x, y] = [clientX / zoomOf(box), clientY / zoomOf(box)];
    const { windowWidth, windowHeight } = measure(box);
    const fitsBelow = y + GAP + box.offsetHeight < windowHeight;
    box.style.left = `${Math.max(0, Math.min(x + GAP, windowWidth - box.offsetWidth - GAP))}px`;
    box.style.top = `${fitsBelow ? y + GAP : y - GAP - box.offsetHeight}px`;
  }
}
