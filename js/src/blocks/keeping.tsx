// The page's share of never losing work: see coda_widgets/widgets/saving/kept.py.
import { useEffect } from "preact/hooks";
import { useTrait, useWidget } from "../core/widget";

interface State {
  /** The class of the output that shows the last results when this widget cannot. */
  results: string;
  cell: string | null;
  draft: string | null;
}

/** Storage may be full or forbidden, and the explorer must work all the same. */
function attempt(action: () => void) {
  try {
    action();
  } catch (error) {
    console.warn("coda_widgets cannot remember this cell's work in the browser tab.", error);
  }
}

/** Hides the last results while the widget is drawn, and carries work across a kernel restart. */
export function Keeping() {
  const { send } = useWidget();
  const { results, cell, draft } = useTrait<State | undefined>("_keeping") ?? {};
  const key = `coda_widgets:${cell}`;
  useEffect(() => {
    if (!cell) return;
    attempt(() => {
      const kept = JSON.parse(sessionStorage.getItem(key) ?? "null");
      if (kept && kept.results !== results) send("recall", { draft: kept.draft }, { quiet: true });
    });
  }, [key]);
  useEffect(() => {
    if (draft) attempt(() => sessionStorage.setItem(key, JSON.stringify({ results, draft })));
  }, [key, draft]);
  if (!results) return null;
  const hidden = "{ display: none !important }";
  return <style>{`.${results} ${hidden} .jp-OutputArea-child:has(.${results}) ${hidden}`}</style>;
}
