const SUPPRESS = "data-lm-suppress-shortcuts";

/** Keeps keys pressed in a widget from the notebook, where `d`, `d` would delete the cell. */
export function guardKeys(root: HTMLElement, signal: AbortSignal) {
  root.tabIndex = -1;
  root.setAttribute(SUPPRESS, "true");
  let focused: Element | null = null;
  // JupyterLab looks for the attribute on the focused element itself.
  const mark = (event: Event) => {
    const element = event.target as Element;
    element.setAttribute(SUPPRESS, "true");
    focused = element.closest(".cw") === root ? element : null;
  };
  root.addEventListener("focusin", mark, { signal });
  const leave = (event: Event) => {
    const element = event.target as Element;
    queueMicrotask(() => {
      if (focused === element && element.isConnected) focused = null;
    });
  };
  root.addEventListener("focusout", leave, { signal });
  // The notebook also listens for arrows and Enter as they bubble. Our own widgets may nest.
  const contain = (event: KeyboardEvent) => {
    if (root.parentElement?.closest(".cw")) return;
    event.stopPropagation();
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
      // Saving the notebook must work from anywhere, so it is pressed again outside the guard.
      event.preventDefault();
      root.parentElement?.dispatchEvent(new KeyboardEvent(event.type, event));
    }
  };
  root.addEventListener("keydown", contain, { signal });

  // A redraw that removes the focused element would hand the next key to the notebook.
  const observer = new MutationObserver(() => {
    if (!focused || focused.isConnected) return;
    focused = null;
    if (document.activeElement !== document.body) return;
    // The view's own element, which listens for keys such as those of undo.
    const view = root.firstElementChild as HTMLElement;
    view.tabIndex = -1;
    view.focus({ preventScroll: true });
  });
  observer.observe(root, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}
