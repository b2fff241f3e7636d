// Draws the blocks that Python lays out. Each watches its own entry of the widget's state.
import type { ComponentChildren, ComponentType } from "preact";
import { useMemo } from "preact/hooks";
import { Chart } from "../chart/chart";
import { useEntry, useTrait, useWidget } from "../core/widget";
import { Body } from "../room/body";
import { Fill } from "../room/fill";
import { Button, Chip, Copy, Download, MenuBlock, Upload } from "./actions";
import "./blocks.css";
import { Multi, Radios, Select, Tabs } from "./choices";
import { Code, Details, Group, Heading, Nested, Note, Text } from "./content";
import { Figures, Finding } from "./findings";
import { Entry, NumberBox, Slider, Toggle } from "./inputs";
import { Keeping } from "./keeping";
import { Progress } from "./progress";
import { Screen } from "./screen";
import { TableBlock } from "./table";
import type { Handle } from "./types";

// biome-ignore lint/suspicious/noExplicitAny: each component declares the props that Python sends it
const KINDS: Record<string, ComponentType<any>> = {
  body: Body,
  button: Button,
  chart: Chart,
  chip: Chip,
  code: Code,
  copy: Copy,
  details: Details,
  download: Download,
  entry: Entry,
  figures: Figures,
  fill: Fill,
  finding: Finding,
  group: Group,
  heading: Heading,
  menu: MenuBlock,
  multi: Multi,
  note: Note,
  number: NumberBox,
  progress: Progress,
  radios: Radios,
  screen: Screen,
  select: Select,
  slider: Slider,
  table: TableBlock,
  tabs: Tabs,
  text: Text,
  toggle: Toggle,
  upload: Upload,
  widget: Nested,
};

const draw = (ids: string[]): ComponentChildren => ids.map((id) => <Block key={id} id={id} />);

function Block({ id }: { id: string }) {
  const { send } = useWidget();
  const entry = useEntry(id);
  // The same element back means that Preact leaves the block alone when its parent is redrawn.
  return useMemo(() => {
    if (!entry) return null;
    const [kind, props, children, events] = JSON.parse(entry);
    const Kind = KINDS[kind];
    const block: Handle = {
      id,
      handles: (event) => events.includes(event),
      emit: (event, ...args) => send("act", { block: id, event, args }),
    };
    return (
      <Kind {...props} block={block}>
        {draw(children)}
      </Kind>
    );
  }, [entry]);
}

export function Blocks() {
  return (
    <>
      {draw(JSON.parse(useTrait<string | null>("block-root") ?? "[]"))}
      <Keeping />
    </>
  );
}
