// Messages to Python, from all widgets, leave in the order in which they were posted.

// A page that is hidden paints no frame.
const LONGEST_WAIT_MS = 50;

const held: (() => void)[] = [];

function flush() {
  while (held.length) held.shift()?.();
}

/** With `afterPaint`, the kernel's work does not compete with the next frame for the processor. */
export function post(send: () => void, afterPaint = false) {
  held.push(send);
  if (!afterPaint) return flush();
  requestAnimationFrame(() => setTimeout(flush));
  setTimeout(flush, LONGEST_WAIT_MS);
}
