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
    const fitsBelow = clientY + GAP + box.offsetHeight < innerHeight;
    box.style.left = `${Math.max(0, Math.min(clientX + GAP, innerWidth - box.offsetWidth - GAP))}px`;
    box.style.top = `${fitsBelow ? clientY + GAP : clientY - GAP - box.offsetHeight}px`;
  }
}
