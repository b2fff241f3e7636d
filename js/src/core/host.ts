// What anywidget 0.11 gives a view, made from Jupyter's widget manager under older ones, as Colab's.
import type { AnyModel, Host } from "@anywidget/types";

interface Manager {
  get_model(id: string): Promise<AnyModel & { comm_live?: boolean }>;
  create_view(model: AnyModel): Promise<{ el: HTMLElement; remove(): void }>;
}

const managerOf = (model: AnyModel) => model.widget_manager as unknown as Manager;

export const modelAt = (model: AnyModel, reference: string) =>
  managerOf(model).get_model(reference.replace("anywidget:", ""));

export function hostOf(model: AnyModel) {
  const getWidget = async (reference: string) => ({
    async render({ el, signal }: { el: HTMLElement; signal: AbortSignal }) {
      const view = await managerOf(model).create_view(await modelAt(model, reference));
      if (signal.aborted) return view.remove();
      el.append(view.el);
      signal.addEventListener("abort", () => view.remove());
    },
  });
  return { getWidget } as unknown as Host;
}

/** Whether the widget comes from state that was stored in a notebook, with no kernel behind it. */
export async function isStored(model: AnyModel) {
  try {
    return (await modelAt(model, model.get("_assets"))).comm_live === false;
  } catch {
    return false; // not Jupyter's manager
  }
}
