import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icons";
import { measure } from "./zoom";

const MARGIN = 8;

/** Puts a popover under its anchor, or above it where there is more room, inside the window. */
export function place(popover: HTMLElement, anchor: Element) {
  const { box, windowWidth, windowHeight } = measure(anchor);
  const below = windowHeight - box.bottom - 2 * MARGIN;
  const above = box.top - 2 * MARGIN;
  const up = popover.scrollHeight > below && above > below;
  popover.style.maxHeight = `${up ? above : below}px`;
  const left = Math.min(box.left, windowWidth - popover.offsetWidth - MARGIN);
  popover.style.left = `${Math.max(left, MARGIN)}px`;
  popover.style.top = `${up ? box.top - popover.offsetHeight - 4 : box.bottom + 4}px`;
}

function stepFocus(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const target = event.target as HTMLElement;
  if (!step || !target.matches("button, [type=checkbox], [type=search]")) return;
  const popover = event.currentTarget as HTMLElement;
  const items = [...popover.querySelectorAll<HTMLElement>(":is(button, input, select):enabled")];
  items.at((items.indexOf(target) + step) % items.length)?.focus();
  event.preventDefault();
  event.stopPropagation();
}

interface Props {
  /** The button's text, and the popover's accessible name. */
  label: string;
  /** What the button shows, if not `label`. */
  face?: ComponentChildren;
  class?: string;
  disabled?: boolean;
  onToggle?: (open: boolean) => void;
  /** Drawn only while open. */
  children: (close: () => void) => ComponentChildren;
}

/** A button that opens a popover. Escape or a click elsewhere closes it. */
export function Menu({ label, face, disabled, onToggle, children, ...rest }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  useLayoutEffect(() => {
    const [anchor, element] = [button.current, popover.current];
    if (!anchor || !element) return;
    anchor.popoverTargetElement = element;
    if (!open) return;
    const follow = () => place(element, anchor);
    const observer = new ResizeObserver(() => requestAnimationFrame(follow));
    observer.observe(element);
    addEventListener("scroll", follow, true);
    follow();
    element.querySelector<HTMLElement>(":is(button, input, select, textarea):enabled")?.focus();
    return () => {
      observer.disconnect();
      removeEventListener("scroll", follow, true);
    };
  }, [open]);

  return (
    <>
      <button
        ref={button}
        type="button"
        class={rest.class ?? "cw-button"}
        aria-haspopup="dialog"
        aria-expanded={open}
        aria-label={face ? label : undefined}
        disabled={disabled}
      >
        {face ?? label}
        <Icon icon="down" />
      </button>
      <div
        ref={popover}
        popover="auto"
        class="cw-popover"
        role="dialog"
        aria-label={label}
        onKeyDown={stepFocus}
        onToggle={(event) => {
          setOpen(event.newState === "open");
          onToggle?.(event.newState === "open");
        }}
      >
        {open && children(() => popover.current?.hidePopover())}
      </div>
    </>
  );
}
