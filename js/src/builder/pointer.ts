// Dragging by mouse, pen or finger.
import { measure, zoomOf } from "../core/zoom";
import type { Editor } from "./editor";
import { ROW_HEIGHT } from "./layout";
import { sameTarget, type Target, targetInGap } from "./targets";

const DRAG_AFTER_PX = 5;
const SCROLL_ZONE_PX = 28;
const SCROLL_PX_PER_MS = 0.03;
const CARD_GAP = 34;
const MOST_CARD_DISTANCE = 440;

interface Point {
  x: number;
  y: number;
}

/** The tabs of the explorer's compositions, which lie outside the builder. */
export const tabElements = (root: Element) => [
  ...(root.closest(".cw-sidebar")?.querySelectorAll<HTMLElement>("[data-tab]") ?? []),
];

function targetAt(editor: Editor, root: HTMLElement, { x, y }: Point): Target | undefined {
  const element = (root.getRootNode() as Document).elementFromPoint(x, y);
  const tab = tabElements(root).find((each) => each.contains(element));
  if (tab) return editor.tabs.find(({ name }) => name === tab.dataset.tab);
  if (!element || !root.contains(element)) return;
  const { drop, row } = element.closest<HTMLElement>("[data-drop]")?.dataset ?? {};
  if (drop) return { kind: drop, row } as Target;
  const sheet = editor.grid?.firstElementChild;
  if (!sheet || !editor.grid?.contains(element)) return;
  return targetInGap(editor.rows, (y / zoomOf(sheet) - measure(sheet).box.top) / ROW_HEIGHT);
}

/** Scrolls the tree while the pointer is near or past its top or bottom, the further the faster. */
function scrollNearEdge(grid: HTMLElement, { x, y }: Point, elapsed: number) {
  const box = grid.getBoundingClientRect();
  if (x < box.left || x > box.right) return;
  const up = Math.max(box.top, 0) + SCROLL_ZONE_PX - y;
  const down = y - Math.min(box.bottom, innerHeight) + SCROLL_ZONE_PX;
  const push = up > 0 ? -up : Math.max(down, 0);
  grid.scrollTop += push * SCROLL_PX_PER_MS * Math.min(elapsed, 50);
}

function keepInWindow(element: HTMLElement, left: number, top: number) {
  const { windowWidth, windowHeight } = measure(element);
  const x = Math.max(Math.min(left, windowWidth - element.offsetWidth - 4), 4);
  const y = Math.max(Math.min(top, windowHeight - element.offsetHeight - 4), 4);
  element.style.translate = `${x}px ${y}px`;
}

/** Puts the chip at a point in the builder's own pixels, and the card where it hides no target. */
export function placeGhost(root: HTMLElement, x: number, y: number, touch = false) {
  const [chip, card] = root.querySelectorAll<HTMLElement>(".cw-ghost > *");
  if (!chip) return;
  // A finger hides what is under and below it.
  keepInWindow(chip, x + 8, y + (touch ? -48 : 6));
  if (!card) return;
  const { box, windowHeight } = measure(root);
  const above = touch || y + CARD_GAP + card.offsetHeight > windowHeight;
  const top = above ? y - card.offsetHeight - (touch ? 56 : 16) : y + CARD_GAP;
  const right = Math.min(box.right - 12, x + MOST_CARD_DISTANCE);
  keepInWindow(card, right - card.offsetWidth, top);
}

/** Call on `pointerdown`. Until the pointer moves, the press is still an ordinary click. */
export function grab(editor: Editor, down: PointerEvent, grabbed: string[]) {
  const root = (down.currentTarget as Element).closest<HTMLElement>(".cw-builder");
  if (!root || editor.locked || down.button !== 0 || !down.isPrimary) return;
  const parts = editor.withPicked(grabbed);
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let point = { x: down.clientX, y: down.clientY };
  let dragging = false;

  const aim = () => {
    const target = targetAt(editor, root, point);
    if (!editor.carry || !sameTarget(target, editor.carry.target)) {
      editor.update({ carry: { parts, target, by: "pointer" } });
    }
  };
  const eachFrame = (before: number) =>
    requestAnimationFrame((now) => {
      if (listening.signal.aborted) return;
      if (!root.isConnected) return listening.abort();
      if (editor.grid && !["tray", "tab"].includes(editor.carry?.target?.kind ?? "")) {
        scrollNearEdge(editor.grid, point, Math.max(now - before, 0));
      }
      aim();
      const zoom = zoomOf(root);
      placeGhost(root, point.x / zoom, point.y / zoom, down.pointerType === "touch");
      eachFrame(now);
    });
  const move = (event: PointerEvent) => {
    if (event.pointerId !== down.pointerId) return;
    point = { x: event.clientX, y: event.clientY };
    if (!dragging) {
      if (Math.hypot(point.x - down.clientX, point.y - down.clientY) < DRAG_AFTER_PX) return;
      dragging = true;
      // The grabbed row may be scrolled out of the page, so the grip holds the pointer.
      root.querySelector(".cw-grip")?.setPointerCapture(down.pointerId);
      editor.widget.hover.set(null);
      eachFrame(performance.now());
    }
    aim();
  };
  const release = (event: PointerEvent) => {
    if (event.pointerId !== down.pointerId) return;
    listening.abort();
    if (!dragging) return;
    point = { x: event.clientX, y: event.clientY };
    aim();
    editor.drop(parts, editor.carry?.target);
  };
  const cancel = () => {
    listening.abort();
    if (dragging) editor.cancel();
  };
  const cancelOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    cancel();
  };
  addEventListener("selectstart", (event) => event.preventDefault(), options);
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", cancel, options);
  addEventListener("keydown", cancelOnEscape, options);
  addEventListener("blur", cancel, { signal: listening.signal });
}
