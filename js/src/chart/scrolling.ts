// For a chart that is taller than its box: its headings and axis stay, and a row can be sought.
import type { View } from "vega";
import { measure } from "../core/zoom";
import type * as Vega from "../vega";

interface Box {
  y1: number;
  y2: number;
}

interface Mark {
  role: string;
  bounds: Box;
  items: { bounds: Box; datum?: { key?: string } }[];
}

// An axis's line straddles the edge of the plot.
const OVERLAP = 2;

const marksOf = (view: View) =>
  (view.scenegraph() as unknown as { root: { items: { items: Mark[] }[] } }).root.items[0].items;

const layersOf = (box: HTMLElement) => box.querySelectorAll<HTMLElement>(".cw-edge, .cw-plot");

/** Where the plot's top left corner is in its picture. */
function corner(view: View) {
  const { left, top } = view.padding() as { left: number; top: number };
  const [x, y] = view.origin();
  return [left + x, top + y];
}

/** Copies what is drawn above and below the plot into the box's two edges. */
export function pinEdges(vega: typeof Vega, view: View, box: HTMLElement) {
  const [above, plot, below] = layersOf(box);
  const { width, height } = measure(plot.firstElementChild ?? plot).box;
  const scrolls = height > box.clientHeight + 1;
  const [x, top] = corner(view);
  const copy = (strip: HTMLElement, from: number, to: number, lies: (bounds: Box) => boolean) => {
    const marks = scrolls ? marksOf(view).filter((m) => m.items.length && lies(m.bounds)) : [];
    strip.hidden = marks.length === 0;
    if (strip.hidden) return;
    const renderer = new vega.SVGStringRenderer();
    renderer.initialize(null, width, to - from, [x, top - from]);
    const scene = { marktype: "group", items: [{ items: marks, mark: { marktype: "group" } }] };
    strip.innerHTML = renderer.render(scene).svg();
    strip.style.setProperty("--height", `${to - from}px`);
  };
  copy(above, 0, top, ({ y2 }) => y2 <= OVERLAP);
  copy(below, top + view.height(), height, ({ y1 }) => y1 >= view.height() - OVERLAP);
}

/** Scrolls the box to the row with this key, unless that is in view. */
export function reveal(view: View, box: HTMLElement, key: string) {
  const [above, , below] = layersOf(box);
  const top = corner(view)[1];
  const places = marksOf(view)
    .flatMap((mark) => (mark.role === "mark" ? mark.items : []))
    .filter(({ datum, bounds }) => datum?.key === key && bounds.y1 >= 0)
    .map(({ bounds }) => ({ y1: top + bounds.y1, y2: top + bounds.y2 }))
    .filter(({ y1, y2 }) => y2 - y1 < box.clientHeight / 2);
  const from = box.scrollTop + above.offsetHeight;
  const to = box.scrollTop + box.clientHeight - below.offsetHeight;
  if (!places.length || places.some(({ y1, y2 }) => y1 >= from && y2 <= to)) return;
  box.scrollTop += (places[0].y1 + places[0].y2 - from - to) / 2;
}
