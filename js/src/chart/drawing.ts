// One live Vega view: rows and parameters go in; hover, clicks and brushes come out.
import type { Item, View } from "vega";
import type { Hover } from "../core/hover";
import type * as Vega from "../vega";
import { type Compiled, compile, type Row } from "./compile";
import { Tooltip } from "./tooltip";

export type Columns = Record<string, unknown[]>;

export interface Content {
  tables: Record<string, Columns>;
  params: Record<string, unknown>;
}

export interface Links {
  hover: Hover;
  report: (event: "click" | "brush", value: unknown) => void;
}

// SVG keeps text sharp and selectable; past this many rows a canvas is faster.
const MOST_SVG_ROWS = 400;

// Of the height that the explorer gains, what a chart takes. A view may have two, one under the other.
const SHARE_OF_GAIN = 0.5;

const rowCount = (columns: Columns) => Object.values(columns)[0]?.length ?? 0;

export function records(columns: Columns): Row[] {
  const entries = Object.entries(columns);
  return Array.from({ length: rowCount(columns) }, (_, row) =>
    Object.fromEntries(entries.map(([field, values]) => [field, values[row]])),
  );
}

const keyOf = (item?: Item | null) => (item?.datum?.key ?? null) as string | null;

export class Drawing {
  readonly view: View;
  readonly compiled: Compiled;
  #sent = new Map<string, string>();
  #rows: Row[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #listening = new AbortController();

  constructor(
    readonly vega: typeof Vega,
    spec: string,
    colours: Record<string, string>,
    content: Content,
  ) {
    this.compiled = compile(vega, spec, colours, ["lit", ...Object.keys(content.params)]);
    this.view = new vega.View(this.compiled.runtime, { renderer: "none" });
  }

  attach(element: HTMLElement, { tables }: Content, { hover, report }: Links) {
    const { view } = this;
    const { signal } = this.#listening;
    const counts = Object.values(tables).map(rowCount);
    const rows = counts.reduce((sum, count) => sum + count, this.compiled.inline?.length ?? 0);
    view.renderer(rows > MOST_SVG_ROWS ? "canvas" : "svg").initialize(element);
    view.background("transparent");

    const tooltip = new Tooltip(element, signal);
    view.addEventListener("pointermove", (event, item) => {
      hover.set(keyOf(item));
      tooltip.show(
        event as PointerEvent,
        (item as { tooltip?: unknown })?.tooltip ?? item?.datum?.tip,
      );
    });
    view.tooltip(() => {});
    element.addEventListener("pointerleave", () => hover.set(null), { signal });
    view.addEventListener(
      "click",
      (_, item) => keyOf(item) !== null && report("click", keyOf(item)),
    );
    if (tables.rows?.key ?? this.compiled.inline?.[0]?.key) {
      const light = (key: string | null) => this.#run(() => view.signal("lit", key ?? ""));
      signal.addEventListener("abort", hover.subscribe(light));
    }

    // A brush is reported when the gesture ends, wherever the pointer is by then. Its rectangle
    // then goes: the rows that it picked may move, and Python marks them in every chart.
    const brushed = () => {
      const ranges = JSON.parse(JSON.stringify(view.signal("brush")));
      if (Object.keys(ranges).length === 0) return;
      report("brush", ranges);
      this.#run(() => {
        for (const name of ["brush_x", "brush_y"].filter((each) => this.#has("signal", each))) {
          view.signal(name, [0, 0]);
        }
      });
    };
    if (this.#has("signal", "brush")) {
      const afterVega = () => setTimeout(() => this.#queue.then(brushed));
      addEventListener("pointerup", afterVega, { signal });
    }
  }

  /** Applies the tables that differ from the last ones, and resolves when the chart is drawn. */
  update({ tables, params }: Content, width: number, gained = 0) {
    return this.#run(() => {
      const { view } = this;
      let resized = this.#differs("frame", [width, gained, params, rowCount(tables.rows ?? {})]);
      for (const [name, columns] of Object.entries(tables)) {
        if (!this.#has("data", name) || !this.#differs(`table ${name}`, columns)) continue;
        // Charts that read like a table follow every edit, and their size is set by their rows.
        if (name === "rows" && columns.position) this.#rewrite(records(columns));
        else {
          view.data(name, records(columns));
          resized = true;
        }
      }
      if (!resized) return;
      for (const [name, value] of Object.entries(params)) view.signal(name, value);
      if (this.compiled.fluid && width > 0) view.width(width);
      const { height } = this.compiled;
      if (height) view.height(height + Math.round(Math.min(gained * SHARE_OF_GAIN, height)));
      view.resize();
    });
  }

  #differs(name: string, value: unknown) {
    const before = this.#sent.get(name);
    this.#sent.set(name, JSON.stringify(value));
    return before !== this.#sent.get(name);
  }

  close() {
    this.#listening.abort();
    this.view.finalize();
  }

  /** Rewrites the rows where they stand. Their marks stay, so the page repaints sooner. */
  #rewrite(rows: Row[]) {
    const old = this.#rows;
    // A field that the new rows lack must not linger in the old ones.
    const reshaped = this.#differs("fields", Object.keys(rows[0] ?? {}));
    const kept = old.slice(0, reshaped ? 0 : rows.length);
    const added = rows.slice(kept.length);
    const change = this.view.changeset().remove(old.slice(kept.length)).insert(added);
    kept.forEach((row, index) => {
      for (const [field, value] of Object.entries(rows[index])) change.modify(row, field, value);
    });
    this.#rows = [...kept, ...added];
    this.view.change("rows", change);
  }

  #has(kind: "data" | "signal", name: string) {
    try {
      this.view[kind](name);
      return true;
    } catch {
      return false; // Vega has no other public way to ask.
    }
  }

  // Vega must not be changed while it runs.
  #run(change: () => void) {
    const done = this.#queue.then(() => {
      if (this.#listening.signal.aborted) return;
      change();
      return this.view.runAsync();
    });
    this.#queue = done.catch(() => {});
    return done;
  }
}
