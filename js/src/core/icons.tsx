import type { ButtonHTMLAttributes } from "preact";

// Strokes on a 16 × 16 grid.
const PATHS = {
  chart: "M2.5 2.5v11h11M5.5 11V8M8.5 11V4.5M11.5 11V6.5",
  check: "M3 8.5l3.2 3.2L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  down: "M4 6l4 4 4-4",
  plus: "M8 3.5v9M3.5 8h9",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  table: "M2.5 3h11v10h-11zM2.5 6.3h11M2.5 9.6h11M6.5 3v10",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
};

/** One of the names above, or the `d` of a path on the same grid. */
type IconName = keyof typeof PATHS | `M${string}`;

export function Icon({ icon }: { icon: IconName }) {
  return (
    <svg class="cw-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[icon as keyof typeof PATHS] ?? icon} />
    </svg>
  );
}

type Props = { icon: IconName; label: string } & ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon, label, ...rest }: Props) {
  return (
    <button type="button" class="cw-icon-button" aria-label={label} title={label} {...rest}>
      <Icon icon={icon} />
    </button>
  );
}
