// Every view, under the name that its Python widget gives as `_component`.
import "./core/theme.css";
import "./core/controls.css";
import type { RenderProps } from "@anywidget/types";
import type { ComponentType } from "preact";
import { Blocks } from "./blocks/block";
import { SBPBuilder } from "./builder/builder";
import { hostOf, isStored } from "./core/host";
import { type Assets, mountView } from "./core/mount";

const VIEWS: Record<string, ComponentType> = { Blocks, SBPBuilder };

export async function mount(given: RenderProps, assets: Assets) {
  const { model } = given;
  const removal = new AbortController();
  const [host, signal] = [given.host ?? hostOf(model), given.signal ?? removal.signal];
  const stored = await isStored(model);
  if (signal.aborted || (stored && model.get("_stand_in")?.name)) return;
  const View = VIEWS[model.get("_component")];
  const unmount = mountView(View, { ...given, host, signal }, assets, stored);
  return () => {
    removal.abort();
    unmount();
  };
}
