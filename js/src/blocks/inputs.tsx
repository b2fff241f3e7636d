// Controls that take a number, a text or a tick.
import { useState } from "preact/hooks";
import { useChoice, useLatestOnly } from "./pending";
import type { Control, Handle } from "./types";

interface Range {
  min?: number;
  max?: number;
  step?: number;
}

const numberOrNull = (text: string) => (text ? Number(text) : null);

/** The box beside a slider, for an exact value. */
function Exact({ block, label, value }: Control<number>) {
  const typed: Handle = { ...block, emit: (_, number) => block.emit("type", number) };
  const typing = useTyping(typed, String(value), numberOrNull);
  return <input type="number" step="any" aria-label={`${label}, exactly`} {...typing} />;
}

type SliderProps = Control<number, Range & { readout?: string; live: boolean; typed?: number }>;

export function Slider(props: SliderProps) {
  const { block, label, value, min, max, step, readout, live, typed } = props;
  const [held, setHeld] = useState<number | null>(null);
  const report = useLatestOnly(async (sent: number) => {
    await block.emit("change", sent);
    setHeld((latest) => (latest === sent ? null : latest));
  });
  return (
    <label class="cw-field cw-slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={typed === undefined ? readout : `${typed} ${readout}`}
        {...{ min, max, step }}
        value={held ?? value}
        disabled={!block.handles("change")}
        onInput={(event) => {
          setHeld(event.currentTarget.valueAsNumber);
          if (live) report(event.currentTarget.valueAsNumber);
        }}
        onChange={(event) => live || report(event.currentTarget.valueAsNumber)}
      />
      {typed !== undefined && <Exact block={block} label={label} value={typed} />}
      <output>{(live || held === null ? readout : null) ?? held ?? value}</output>
    </label>
  );
}

/** The props of a box that keeps what is being typed, and reports it on Enter or on leaving. */
function useTyping(block: Handle, value: string, parse: (text: string) => unknown) {
  const [shown, choose] = useChoice(block, value);
  const [draft, setDraft] = useState<string | null>(null);
  const typed = (event: Event) => (event.target as HTMLInputElement).value;
  return {
    class: "cw-input",
    value: draft ?? shown,
    disabled: !block.handles("change"),
    onInput: (event: Event) => setDraft(typed(event)),
    onChange: (event: Event) => {
      choose(typed(event), parse(typed(event)));
      setDraft(null);
    },
  };
}

export function NumberBox({ block, label, value, min, max, step }: Control<number | null, Range>) {
  const typing = useTyping(block, String(value ?? ""), numberOrNull);
  return (
    <label class="cw-field">
      <span>{label}</span>
      <input type="number" min={min} max={max} step={step ?? "any"} {...typing} />
    </label>
  );
}

export function Entry({
  block,
  label,
  value,
  placeholder,
}: Control<string, { placeholder: string }>) {
  return (
    <label class="cw-field">
      <span>{label}</span>
      <input type="text" placeholder={placeholder} {...useTyping(block, value, String)} />
    </label>
  );
}

export function Toggle({ block, label, value }: Control<boolean>) {
  const [shown, choose] = useChoice(block, value);
  return (
    <label class="cw-check">
      <input
        type="checkbox"
        checked={shown}
        disabled={!block.handles("change")}
        onChange={(event) => choose(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
