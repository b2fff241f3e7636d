// Dragging by mouse, pen or finger.
import type { Editor } from "./editor";
import { ROW_HEIGHT } from "./layout";
import { sameTarget, type Target, targetInGap } from "./targets";

const DRAG_AFTER_PX = 5;
const SCROLL_ZONE_PX = 28;
const SCROLL_PX_PER_MS = 0.03;
const GHOST_GAP_PX = 16;

interface Point {
  x: number;
  y: number;
}

function targetAt(editor: Editor, root: HTMLElement, { x, y }: Point): Target | undefined {
  const element = (root.getRootNode() as Document).elementFromPoint(x, y);
  if (!element || !root.contains(element)) return;
  const { drop, row } = element.closest<HTMLElement>("[data-drop]")?.dataset ?? {};
  if (drop) return { kind: drop, row } as Target;
  const sheet = editor.grid?.firstElementChild;
  if (!sheet || !editor.grid?.contains(element)) return;
  return targetInGap(editor.rows, (y - sheet.getBoundingClientRect().top) / ROW_HEIGHT);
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

function placeGhost(ghost: HTMLElement, { x, y }: Point, touch: boolean) {
  const left = Math.min(x + GHOST_GAP_PX, innerWidth - ghost.offsetWidth - 4);
  // A finger hides what is below it.
  const above = touch || y + GHOST_GAP_PX + ghost.offsetHeight > innerHeight;
  const top = above ? y - ghost.offsetHeight - 2 * GHOST_GAP_PX : y + GHOST_GAP_PX;
  ghost.style.translate = `${Math.max(left, 4)}px ${Math.max(top, 4)}px`;
}

/** Call on `pointerdown`. Until the pointer moves, the press is still an ordinary click. */
export function grab(editor: Editor, down: PointerEvent, grabbed: string[]) {
  const root = (down.currentTarget as Element).closest<HTMLElement>(".cw-builder");
  if (!root || down.button !== 0 || !down.isPrimary) return;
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
      if (editor.grid && editor.carry?.target?.kind !== "tray") {
        scrollNearEdge(editor.grid, point, Math.max(now - before, 0));
      }
      aim();
      const ghost = root.querySelector<HTMLElement>(".cw-ghost");
      if (ghost) placeGhost(ghost, point, down.pointerType === "touch");
      eachFrame(now);
    });
  const move = (event: PointerEvent) => {
    if (event.pointerId !== down.pointerId) return;
    point = { x: event.clientX, y: event.clientY };
    if (!dragging) {
      if (Math.hypot(point.x - down.clientX, point.y - down.clientY) < DRAG_AFTER_PX) return;
      dragging = true;
      // The grabbed row may be scrolled out of the page, so the builder holds the pointer.
      root.setPointerCapture(down.pointerId);
      editor.widget.hover.set(null);
      eachFrame(performance.now());
    }
    aim();
  };
  const release = (event: PointerEvent) => {
    if (event.pointerId !== down.pointerId) return;
    listening.abort();
    if (dragging) editor.drop(parts, editor.carry?.target);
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
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", cancel, options);
  addEventListener("keydown", cancelOnEscape, options);
  addEventListener("blur", cancel, { signal: listening.signal });
}
