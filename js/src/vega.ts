// A bundle of its own, evaluated only when a page first draws a chart.
export { Error, logger, parse, View } from "vega";
export { compile } from "vega-lite";
