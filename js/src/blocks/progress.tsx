// Long work that Python does a slice at a time. The page asks for each, so no thread is needed,
// and any other intent gets its turn in between.
import { useLayoutEffect } from "preact/hooks";
import { useWidget } from "../core/widget";
import "./progress.css";
import type { Props } from "./types";

type ProgressProps = Props<{ text: string; share: number; slices: number }>;

export function Progress({ block, text, share, slices }: ProgressProps) {
  const { channel } = useWidget();
  // Not useEffect, which waits for a frame: a tab in the background gets none.
  useLayoutEffect(
    () => void channel.tell("act", { block: block.id, event: "advance", args: [slices] }),
    [slices],
  );
  return (
    <label class="cw-progress">
      {text}
      <progress value={slices ? share : undefined} />
    </label>
  );
}
