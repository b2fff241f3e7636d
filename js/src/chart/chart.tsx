import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ExportMenu } from "../blocks/export";
import { type Cell, type Cells, printed, Table } from "../blocks/table";
import type { Props } from "../blocks/types";
import { IconButton } from "../core/icons";
import { useStore } from "../core/store";
import { dark } from "../core/theme";
import { download } from "../core/transfer";
import { useEntry, useWidget } from "../core/widget";
import { Gained } from "../room/gained";
import "./chart.css";
import type { Row } from "./compile";
import { type Content, Drawing, records } from "./drawing";
import { usePicture } from "./picture";
import { pinEdges, reveal } from "./scrolling";

type ChartProps = Props<
  Content & { title: string; columns: [field: string, heading: string][]; maxHeight?: number }
>;

/** Tests and benchmarks find the view here. */
type PlotElement = HTMLDivElement & { vegaView?: Drawing["view"] };

function cellsOf({ title, columns }: ChartProps, rows: Row[]): Cells {
  return {
    label: title,
    header: columns.map(([, heading]) => heading),
    rows: rows.map((row) => columns.map(([field]) => row[field] as Cell)),
    links: rows.map((row) => row.key as string),
    textColumns: typeof rows[0]?.[columns[0][0]] === "string" ? 1 : 0,
  };
}

export function Chart(props: ChartProps) {
  const { block, title, tables, params, columns, maxHeight } = props;
  const { vega, hover, model } = useWidget();
  const spec = useEntry(`${block.id}-constant`);
  const isDark = useStore(dark);
  const gained = useContext(Gained);
  const [asTable, setAsTable] = useState(false);
  const [fault, setFault] = useState<string | null>(null);
  const plot = useRef<PlotElement>(null);
  const live = useRef({
    props,
    drawing: null as Drawing | null,
    updates: 0,
    width: 0,
    gained,
    sought: "",
  }).current;
  Object.assign(live, { props, gained });

  const followScrolling = () => {
    const [box, { drawing, props }] = [plot.current?.parentElement, live];
    if (!box || !drawing || box.hidden || !plot.current?.firstElementChild) return;
    if (props.maxHeight || box.querySelector(".cw-edge:not([hidden])"))
      pinEdges(drawing.vega, drawing.view, box);
    const selected = props.params.selected as string;
    if (props.maxHeight && selected && selected !== live.sought)
      reveal(drawing.view, box, selected);
    live.sought = selected;
  };

  const update = () => {
    const element = plot.current;
    if (!element) return;
    element.toggleAttribute("data-drawing", true);
    const mine = ++live.updates;
    live.drawing
      ?.update(live.props, live.width, live.gained)
      .then(() => mine === live.updates && followScrolling())
      .catch((error) => setFault(String(error)))
      .finally(() => mine === live.updates && element.removeAttribute("data-drawing"));
  };

  useLayoutEffect(() => {
    const element = plot.current as PlotElement;
    let wanted = true;
    const start = async () => {
      const library = await vega();
      if (!wanted || !spec) return;
      const colours = isDark ? model.get("_dark_colours") : {};
      live.drawing = new Drawing(library, spec, colours, live.props);
      live.drawing.attach(element, live.props, {
        hover,
        report: (event, value) => live.props.block.handles(event) && block.emit(event, value),
      });
      element.vegaView = live.drawing.view;
      setFault(null);
      update();
    };
    start().catch((error) => {
      setFault(String(error));
      element.removeAttribute("data-drawing");
    });
    return () => {
      wanted = false;
      live.drawing?.close();
      live.drawing = null;
    };
  }, [spec, isDark, Object.keys(params).join()]);

  useLayoutEffect(update, [tables, params, spec, isDark, asTable, gained]);

  useLayoutEffect(() => {
    const element = plot.current as PlotElement;
    live.width = element.clientWidth;
    const observer = new ResizeObserver(() => {
      if (element.clientWidth === live.width) return;
      live.width = element.clientWidth;
      if (!live.drawing) return;
      element.toggleAttribute("data-drawing", true);
      requestAnimationFrame(update);
    });
    observer.observe(element);
    const heights = new ResizeObserver(() => {
      if (!element.hasAttribute("data-drawing")) requestAnimationFrame(followScrolling);
    });
    heights.observe(element.parentElement as Element);
    return () => {
      observer.disconnect();
      heights.disconnect();
    };
  }, []);

  // A saved chart is for paper and slides, so it is drawn afresh in the light colours.
  const drawForPaper = async () => {
    const drawing = new Drawing(await vega(), spec as string, {}, props);
    await drawing.update(props, plot.current?.clientWidth || 640);
    return drawing;
  };
  usePicture(block.id, drawForPaper);

  const save = async (format: "svg" | "png") => {
    const drawing = await drawForPaper();
    const image = await fetch(await drawing.view.toImageURL(format, format === "png" ? 3 : 1));
    download(`${title}.${format}`, await image.blob());
    drawing.close();
  };

  const cells = () =>
    cellsOf(props, tables.rows ? records(tables.rows) : (live.drawing?.compiled.inline ?? []));

  return (
    <figure class="cw-chart" aria-label={title}>
      <figcaption>
        <h3 class="cw-heading">{title}</h3>
        {columns.length > 0 && (
          <IconButton
            icon="table"
            label={`${title} as a table`}
            aria-pressed={asTable}
            onClick={() => setAsTable(!asTable)}
          />
        )}
        <ExportMenu
          block={block}
          title={title}
          table={columns.length ? () => printed(cells()) : undefined}
        >
          {(close) =>
            (["svg", "png"] as const).map((format) => (
              <button
                key={format}
                type="button"
                class="cw-menu-item"
                onClick={() => save(format).then(close)}
              >
                Save as {format.toUpperCase()}
              </button>
            ))
          }
        </ExportMenu>
      </figcaption>
      {fault && <p role="alert">This chart could not be drawn: {fault}</p>}
      <div
        class="cw-plot-box"
        style={{ maxHeight: maxHeight && maxHeight + gained }}
        role="img"
        aria-label={`${title}: a chart. Its table view has the numbers.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must take the focus
        tabIndex={0}
        hidden={asTable || fault !== null}
      >
        <div class="cw-edge" aria-hidden="true" hidden />
        <div
          class="cw-plot"
          aria-hidden="true"
          ref={plot}
          data-clickable={block.handles("click") ? "" : undefined}
        />
        <div class="cw-edge" aria-hidden="true" hidden />
      </div>
      {asTable && <Table {...cells()} />}
    </figure>
  );
}
