import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../core/icons";
import { useStore } from "../core/store";
import { useTrait, useWidget } from "../core/widget";
import { CAN_ZOOM } from "../core/zoom";
import "./room.css";
import { enlarge, fillWindow } from "./window";

const FILL = "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4";
const RETURN = "M13.5 6.5h-4v-4M9.5 6.5l4-4M2.5 9.5h4v4M6.5 9.5l-4 4";
const SMALLER = "M2 13l3-7.5L8 13M3.1 10.5h3.8M10 5h4";
const LARGER = "M1.5 13l4-10 4 10M2.9 9.6h5.2M10.5 5h4M12.5 3v4";
const TEXT_SIZES = [0.8, 0.9, 1, 1.15, 1.3, 1.5];

/** The view that has the window. One widget may be shown in several places. */
let filling: HTMLElement | null = null;

/** Calls back once the element is on the page: a notebook may draw an output before it shows it. */
function whenShown(element: Element, then: () => void) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    observer.disconnect();
    then();
  });
  observer.observe(element);
  return () => observer.disconnect();
}

/** The button that fills the window, and while it is filled, those for the size of the text. */
export function Fill() {
  const { channel } = useWidget();
  // Once the kernel is gone, the user needs the cell, to run it again.
  const isGone = useStore(channel.kernel) === "gone";
  const wanted = useTrait<boolean>("fill_window") && !isGone;
  // The page's own, so that Escape works while the kernel is busy or gone.
  const [filled, setFilled] = useState(false);
  const [size, setSize] = useState(TEXT_SIZES.indexOf(1));
  const buttons = useRef<HTMLSpanElement>(null);
  const root = () => buttons.current?.closest(".cw") as HTMLElement;
  const choose = (on: boolean) => {
    setFilled(on);
    channel.tell("fill", { on });
  };

  useLayoutEffect(() => {
    if (!wanted) return setFilled(false);
    return whenShown(root(), () => {
      filling ??= root();
      if (filling === root()) setFilled(true);
    });
  }, [wanted]);

  useLayoutEffect(() => {
    if (!filled) return;
    filling = root();
    const putBack = fillWindow(filling, () => choose(false));
    return () => {
      filling = null;
      putBack();
    };
  }, [filled]);

  useLayoutEffect(() => {
    if (!filled) return;
    const follow = () => enlarge(root(), TEXT_SIZES[size]);
    follow();
    addEventListener("resize", follow);
    return () => removeEventListener("resize", follow);
  }, [filled, size]);

  const resizing = (label: string, icon: `M${string}`, to: number) => (
    <IconButton
      icon={icon}
      label={label}
      aria-disabled={!TEXT_SIZES[to]}
      onClick={() => TEXT_SIZES[to] && setSize(to)}
    />
  );
  return (
    <span class="cw-fill" ref={buttons}>
      {filled && CAN_ZOOM && resizing("Smaller text", SMALLER, size - 1)}
      {filled && CAN_ZOOM && resizing("Larger text", LARGER, size + 1)}
      <IconButton
        icon={filled ? RETURN : FILL}
        label={filled ? "Return to the notebook (Escape)" : "Fill the window"}
        onClick={() => choose(!filled)}
      />
    </span>
  );
}
