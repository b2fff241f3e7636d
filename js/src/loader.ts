// The only code that travels with each widget. The rest comes from the kernel's one asset widget.
import type { RenderProps } from "@anywidget/types";
import { modelAt } from "./core/host";
import type { Assets } from "./core/mount";

type Page = { codaWidgetsModules?: Map<string, Promise<unknown>> };

/** Evaluates a module once per page, however many widgets and kernels ask for it. */
function evaluate<Module>({ digest, source }: { digest: string; source: string }) {
  const page = globalThis as Page;
  page.codaWidgetsModules ??= new Map();
  if (!page.codaWidgetsModules.has(digest)) {
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    page.codaWidgetsModules.set(
      digest,
      import(url).finally(() => URL.revokeObjectURL(url)),
    );
  }
  return page.codaWidgetsModules.get(digest) as Promise<Module>;
}

async function render(props: RenderProps) {
  const reference = props.model.get("_assets");
  const model = await (props.host?.getModel(reference) ?? modelAt(props.model, reference));
  const { views, vega, css } = model.get("files");
  const assets: Assets = { css: css.source, vega: () => evaluate(vega) };
  const { mount } = await evaluate<typeof import("./views")>(views);
  return mount(props, assets);
}

export default { render };
