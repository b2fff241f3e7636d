// A chart's picture for the output that stands in for its widget: see page/outlasting.py.
import { useEffect, useRef } from "preact/hooks";
import { current } from "../core/preview";
import { useTrait, useWidget } from "../core/widget";
import type { Drawing } from "./drawing";

const PAUSE_MS = 1500;

function dataUrl(blob: Blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise<string>((resolve) => {
    reader.onload = () => resolve(reader.result as string);
  });
}

async function pictureOf(drawing: Drawing, longestSvg: number) {
  try {
    const svg = await drawing.view.toSVG();
    if (svg.length > longestSvg) return await drawing.view.toImageURL("png");
    return await dataUrl(new Blob([svg], { type: "image/svg+xml" }));
  } finally {
    drawing.close();
  }
}

/** Sends Python a picture of a chart that has changed, once the user pauses. */
export function usePicture(block: string, draw: () => Promise<Drawing>) {
  const { model, channel, preview } = useWidget();
  const longestSvg = useTrait<number | undefined>("_longest_svg");
  const latest = useRef(draw);
  latest.current = draw;
  useEffect(() => {
    if (!longestSvg) return;
    let timer: number;
    let kept: string | undefined;
    const wait = () => {
      clearTimeout(timer);
      // A chart that cannot be drawn says so itself.
      timer = window.setTimeout(() => send().catch(() => {}), PAUSE_MS);
    };
    const send = async () => {
      const edition = model.get("block-edition");
      const shown = model.get(block) + model.get(`${block}-constant`);
      if (shown === kept) return;
      const isBusy = channel.pending.value || document.querySelector(".cw:active, .cw-ghost");
      if (isBusy || current(preview.shown.value, edition)) return wait();
      const source = await pictureOf(await latest.current(), longestSvg);
      if (await channel.tell("keep_picture", { block, edition, source })) kept = shown;
    };
    model.on("change:block-edition", wait);
    wait();
    return () => {
      clearTimeout(timer);
      model.off("change:block-edition", wait);
    };
  }, [block, longestSvg]);
}
