// Lifts a widget out of its cell into a modal dialog, which no notebook clips or covers.
import { CAN_ZOOM } from "../core/zoom";

const HOST_DIALOG = "body > .jp-Dialog";

/** Text grows with the window, but more slowly, so that a large one also shows more. */
function fittingZoom() {
  const room = Math.min(innerWidth / 1130, innerHeight / 635);
  return Math.max(Math.sqrt(room), 1);
}

/** Does something that takes the focus from the widget, and gives it back. */
function keepingFocus(root: HTMLElement, move: () => void) {
  const focused = (root.getRootNode() as Document).activeElement as HTMLElement | null;
  const inside = root.contains(focused) ? focused : root.querySelector<HTMLElement>(".cw-screen");
  move();
  inside?.focus({ preventScroll: true });
}

export function enlarge(root: HTMLElement, factor: number) {
  if (CAN_ZOOM) root.style.zoom = (fittingZoom() * factor).toFixed(2);
}

/** Returns the function that puts the widget back. `onLeave` asks for that, as Escape does. */
export function fillWindow(root: HTMLElement, onLeave: () => void) {
  const slot = root.parentElement as HTMLElement;
  const dialog = Object.assign(document.createElement("dialog"), {
    className: "cw-window",
    ariaLabel: "Explorer",
  });
  // The cell keeps its height, so that the notebook is where it was on return.
  slot.style.minHeight = `${root.offsetHeight}px`;
  keepingFocus(root, () => {
    slot.appendChild(dialog).append(root);
    dialog.showModal();
  });
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    onLeave();
  });
  dialog.addEventListener("close", onLeave);

  // The rest of the page is inert, so it must never be needed or be all that shows.
  const leaveIfInTheWay = () => {
    if (!dialog.offsetWidth || document.querySelector(HOST_DIALOG)) onLeave();
  };
  const [resizes, additions] = [ResizeObserver, MutationObserver].map(
    (Observer) => new Observer(leaveIfInTheWay),
  );
  resizes.observe(dialog);
  additions.observe(document.body, { childList: true });

  return () => {
    resizes.disconnect();
    additions.disconnect();
    dialog.removeEventListener("close", onLeave);
    root.style.zoom = slot.style.minHeight = "";
    keepingFocus(root, () => {
      dialog.close();
      dialog.replaceWith(root);
    });
  };
}
