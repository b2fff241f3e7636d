// From Python's Vega-Lite to what Vega runs: coloured for the theme, and sized to its container.
import type * as Vega from "../vega";

export type Runtime = ReturnType<typeof Vega.parse>;
export type Row = Record<string, unknown>;

export interface Compiled {
  runtime: Runtime;
  /** Whether the chart takes its width from the container. */
  fluid: boolean;
  /** Its height in pixels, unless that follows from its rows. */
  height?: number;
  /** The rows that the specification holds itself, if any. */
  inline?: Row[];
}

const KEPT = 40;
const cache = new Map<string, Compiled>();

function recoloured(spec: string, colours: Record<string, string>) {
  const { datasets, ...rest } = JSON.parse(spec);
  const swapped = JSON.stringify(rest).replace(
    /#[0-9a-f]{6}\b/g,
    (light) => colours[light] ?? light,
  );
  return { ...JSON.parse(swapped), datasets };
}

function build(vega: typeof Vega, text: string, colours: Record<string, string>, names: string[]) {
  const spec = recoloured(text, colours);
  const declared = new Set((spec.params ?? []).map((param: { name: string }) => param.name));
  const added = names.filter((name) => !declared.has(name)).map((name) => ({ name, value: "" }));
  spec.params = [...added, ...(spec.params ?? [])];
  // On the right, room for a tick label that appears only once the chart has been fitted.
  spec.padding = { top: 1, right: 8, bottom: 4, left: 1 };
  const fluid = ("mark" in spec || "layer" in spec) && spec.width === undefined;
  if (fluid) Object.assign(spec, { width: 400, autosize: { type: "fit-x", contains: "padding" } });
  const compiled = vega.compile(spec, { logger: vega.logger(vega.Error) }).spec;
  const inline = spec.datasets?.[(spec.data ?? spec.layer?.[0].data)?.name];
  const height = fluid && typeof spec.height === "number" ? spec.height : undefined;
  return { runtime: vega.parse(compiled), fluid, height, inline };
}

/** `names` are the parameters that will be set. `colours` maps each colour to its replacement. */
export function compile(
  vega: typeof Vega,
  spec: string,
  colours: Record<string, string>,
  names: string[],
): Compiled {
  const key = `${Object.keys(colours).length} ${names} ${spec}`;
  const compiled = cache.get(key) ?? build(vega, spec, colours, names);
  cache.delete(key);
  if (!compiled.inline) cache.set(key, compiled);
  if (cache.size > KEPT) cache.delete(cache.keys().next().value as string);
  return compiled;
}
