import { useEffect, useLayoutEffect } from "preact/hooks";
import { current } from "../core/preview";
import { useStore } from "../core/store";
import { useTrait, useWidget } from "../core/widget";
import "./screen.css";
import type { Props } from "./types";

const PAUSE_MS = 1000;

/** Asks for the tabs' slow counts when the user pauses. Nothing on the page waits for them. */
function useCounts(uncounted?: number) {
  const { channel } = useWidget();
  useEffect(() => {
    if (!uncounted) return;
    const timer = setTimeout(() => channel.tell("finish_counts"), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [uncounted]);
}

/** Tells the builder which edition of the page this is, and marks the results while they preview. */
function usePreview() {
  const { preview } = useWidget();
  const edition = useTrait<number>("block-edition");
  useLayoutEffect(() => preview.edition.set(edition), [edition]);
  return current(useStore(preview.shown), edition)?.faint;
}

/** The frame of an analysis. It shows the progress of long fits, and takes the keys for undo. */
export function Screen({ block, uncounted, children }: Props<{ uncounted?: number }>) {
  useCounts(uncounted);
  const progress = useTrait<string>("_progress");
  const isPreview = usePreview();
  const undo = (event: KeyboardEvent) => {
    const typing = (event.target as Element).matches("textarea, input:not([type]), .cw-input");
    if (event.defaultPrevented || typing || !(event.ctrlKey || event.metaKey)) return;
    const key = event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    block.emit(key === "y" || event.shiftKey ? "redo" : "undo");
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears keys from what is inside
    <div
      class="cw-screen"
      data-fitting={progress ? "" : undefined}
      data-preview={isPreview ? "" : undefined}
      tabIndex={-1}
      onKeyDown={undo}
    >
      {children}
      <div class="cw-notices" role="status">
        {progress && (
          <div class="cw-notice">
            <span class="cw-spinner" />
            {progress}
          </div>
        )}
      </div>
    </div>
  );
}
