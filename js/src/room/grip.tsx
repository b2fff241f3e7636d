import { zoomOf } from "../core/zoom";

const KEY_STEP_PX = 24;

interface Props {
  label: string;
  /** The direction in which it moves. */
  axis: "x" | "y";
  /** The size that it sets, and its limits, in pixels. */
  size: number;
  least: number;
  most: number;
  /** Null asks for the usual size. */
  onResize: (size: number | null) => void;
}

/** An edge to drag or to move with the arrow keys. A double click, or Enter, puts it back. */
export function Grip({ label, axis, size, least, most, onResize }: Props) {
  const resize = (wanted: number) => onResize(Math.max(Math.min(wanted, most), least));
  const drag = (down: PointerEvent) => {
    if (down.button !== 0) return;
    const grip = down.currentTarget as HTMLElement;
    const listening = new AbortController();
    const { signal } = listening;
    const move = (event: PointerEvent) => resize(size + (event[axis] - down[axis]) / zoomOf(grip));
    grip.setPointerCapture(down.pointerId);
    grip.addEventListener("pointermove", move, { signal });
    grip.addEventListener("lostpointercapture", () => listening.abort(), { signal });
  };
  const press = (event: KeyboardEvent) => {
    const [less, more] = axis === "x" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    if (event.key === less) resize(size - KEY_STEP_PX);
    else if (event.key === more) resize(size + KEY_STEP_PX);
    else if (event.key === "Enter") onResize(null);
    else return;
    event.preventDefault();
  };
  return (
    <hr
      class="cw-edge-grip"
      data-axis={axis}
      title={`${label}: drag to change, double-click to reset`}
      aria-label={label}
      aria-orientation={axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(size)}
      aria-valuemin={least}
      aria-valuemax={Math.round(most)}
      tabIndex={0}
      onPointerDown={drag}
      onDblClick={() => onResize(null)}
      onKeyDown={press}
    />
  );
}
