// A bundle of its own, evaluated only when a page first draws a chart.
// @ts-expect-error: Vega exports it, but its typings leave it out.
export { Error, logger, parse, SVGStringRenderer, View } from "vega";
export { compile } from "vega-lite";
