// The page's share of never losing work: see widgets/saving/keeper.py and page/outlasting.py.
import { useEffect } from "preact/hooks";
import { useTrait, useWidget } from "../core/widget";

/** A cell's work. Each of its explorers sends one, and the highest `number` is the latest. */
interface Draft {
  kernel?: string;
  number: number;
}

interface LastResults {
  /** The class of the output that shows the last results when this widget cannot. */
  name?: string;
  formats?: Record<string, string>;
}

interface Outputs {
  length: number;
  get(index: number): { data: Record<string, unknown> };
  set(index: number, output: object): void;
}

/** What JupyterLab's widget manager has beyond anywidget's interface. */
interface LabManager {
  context?: { model?: { cells?: Iterable<{ outputs?: Outputs }> } };
}

/** Storage may be full or forbidden, and the explorer must work all the same. */
function attempt(action: () => void) {
  try {
    action();
  } catch (error) {
    console.warn("coda_widgets cannot remember this cell's work in the browser tab.", error);
  }
}

function storedDraft(keys: string[]): Draft | null {
  return JSON.parse(keys.map((key) => sessionStorage.getItem(key)).find(Boolean) ?? "null");
}

/** Carries a cell's work across a kernel restart. */
function useDraftInTab() {
  const { channel } = useWidget();
  const keys = useTrait<string[] | undefined>("_tab_keys") ?? [];
  const draft = useTrait<Draft | undefined>("_draft");
  useEffect(() => {
    attempt(() => {
      const stored = storedDraft(keys);
      if (stored) channel.tell("recall", { draft: stored });
    });
  }, [keys.join()]);
  useEffect(() => {
    if (!draft?.kernel) return;
    attempt(() => {
      const stored = storedDraft(keys);
      if (stored && stored.kernel === draft.kernel && stored.number >= draft.number) return;
      for (const key of keys) sessionStorage.setItem(key, JSON.stringify(draft));
    });
  }, [draft]);
}

/** After a reload JupyterLab no longer knows the output's display id, so Python cannot update it. */
function updateOutput(manager: LabManager, name: string, formats: Record<string, string>) {
  for (const { outputs } of manager.context?.model?.cells ?? []) {
    for (let index = 0; outputs && index < outputs.length; index++) {
      const html = String(outputs.get(index).data["text/html"]);
      if (html.includes(name) && html !== formats["text/html"]) {
        outputs.set(index, { output_type: "display_data", data: formats, metadata: {} });
      }
    }
  }
}

/** Hides the last results while the widget is drawn, and keeps them and the cell's work current. */
export function Keeping() {
  const { model } = useWidget();
  const { name, formats } = useTrait<LastResults | undefined>("_stand_in") ?? {};
  useDraftInTab();
  useEffect(() => {
    if (name && formats) updateOutput((model.widget_manager ?? {}) as LabManager, name, formats);
  }, [name, formats]);
  if (!name) return null;
  const hidden = "{ display: none !important }";
  return <style>{`.${name} ${hidden} .jp-OutputArea-child:has(.${name}) ${hidden}`}</style>;
}
