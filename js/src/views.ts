// Every view, under the name that its Python widget gives as `_component`.
import "./core/theme.css";
import "./core/controls.css";
import type { RenderProps } from "@anywidget/types";
import type { ComponentType } from "preact";
import { Blocks } from "./blocks/block";
import { SBPBuilder } from "./builder/builder";
import { type Assets, mountView } from "./core/mount";

const VIEWS: Record<string, ComponentType> = { Blocks, SBPBuilder };

export function mount(props: RenderProps, assets: Assets) {
  return mountView(VIEWS[props.model.get("_component")], props, assets);
}
