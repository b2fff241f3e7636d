// Controls that choose among options.
import { useMemo, useState } from "preact/hooks";
import { Menu } from "../core/menu";
import "./choices.css";
import { useChoice } from "./pending";
import type { Control } from "./types";

interface Choice {
  value: string;
  label?: string;
  badge?: string;
  formula?: string;
  hint?: string;
  /** True, or the reason. */
  disabled?: boolean | string;
  count?: number;
  counted?: string;
}

type Choosing<Value, Own = unknown> = Control<Value, Own & { choices: Choice[] }>;

const SEARCH_FROM = 12;
// A composition's tab cuts off a name of about this length.
const LONG_LABEL = 16;

const reasonOf = ({ disabled }: Choice) => (typeof disabled === "string" ? disabled : undefined);

const countInWords = ({ count, counted }: Choice) => (count ? `${counted}: ${count}` : undefined);

/** What a screen reader adds to a choice's name. */
const described = (choice: Choice) => ({
  "aria-description": reasonOf(choice) ?? countInWords(choice),
});

/** The number is drawn by CSS, so that it is no part of the choice's text. */
const Count = ({ choice }: { choice: Choice }) =>
  choice.count ? (
    <span class="cw-count" data-count={choice.count} title={countInWords(choice)} aria-hidden />
  ) : null;

export function Select(props: Choosing<string, { reason?: string }>) {
  const { block, label, value, choices, reason } = props;
  const [shown, choose] = useChoice(block, value);
  return (
    <label class="cw-field">
      <span>{label}</span>
      <select
        class="cw-select"
        aria-label={label}
        aria-description={reason}
        value={shown}
        disabled={!block.handles("change")}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        {choices.map((choice) => (
          <option
            key={choice.value}
            value={choice.value}
            disabled={!!choice.disabled}
            title={reasonOf(choice)}
          >
            {choice.label}
          </option>
        ))}
      </select>
      {reason && <small class="cw-reason">{reason}</small>}
    </label>
  );
}

export function Radios({
  block,
  label,
  value,
  choices,
  style,
}: Choosing<string, { style: string }>) {
  const [shown, choose] = useChoice(block, value);
  // Radio buttons with one name act as one group across the page, even in two views of a widget.
  const name = useMemo(() => `cw-${Math.random()}`, []);
  return (
    <div class={`cw-radios cw-${style}`} role="radiogroup" aria-label={label}>
      {choices.map((choice) => {
        const { value, label, badge, formula, disabled } = choice;
        const hint = reasonOf(choice) ?? choice.hint;
        const tip = reasonOf(choice) ?? `${formula ?? ""}\n${hint ?? ""}`.trim();
        return (
          <label key={value} title={style === "list" ? undefined : tip}>
            <input
              type="radio"
              name={name}
              checked={value === shown}
              {...described(choice)}
              disabled={!!disabled || !block.handles("change")}
              onChange={() => choose(value)}
            />
            <span class="cw-choice">
              {label}
              <Count choice={choice} />
            </span>
            {badge && <small class="cw-choice-badge">{badge}</small>}
            {style === "list" && formula && <span class="cw-words cw-equation">{formula}</span>}
            {style === "list" && hint && <span class="cw-words cw-muted">{hint}</span>}
          </label>
        );
      })}
    </div>
  );
}

export function Tabs({ block, label, value, choices }: Choosing<string>) {
  const [shown, choose] = useChoice(block, value);
  const step = (event: KeyboardEvent, from: number) => {
    const to = { ArrowRight: from + 1, ArrowLeft: from - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const tabs = [...((event.target as Element).parentElement?.children ?? [])] as HTMLElement[];
    tabs.at(to % tabs.length)?.focus();
    tabs.at(to % tabs.length)?.click();
  };
  return (
    <div class="cw-tabs" role="tablist" aria-label={label}>
      {choices.map((choice, index) => (
        <button
          key={choice.value}
          type="button"
          role="tab"
          title={choice.label && choice.label.length > LONG_LABEL ? choice.label : undefined}
          data-tab={choice.value.slice(1)}
          aria-selected={choice.value === shown}
          tabIndex={choice.value === shown ? 0 : -1}
          onClick={() => choose(choice.value)}
          onKeyDown={(event) => step(event, index)}
          {...described(choice)}
        >
          {choice.label}
          <Count choice={choice} />
        </button>
      ))}
    </div>
  );
}

export function Multi(props: Choosing<string[], { inline: boolean }>) {
  const { block, label, value, choices, inline } = props;
  const [shown, choose] = useChoice(block, value);
  const [search, setSearch] = useState("");
  const tick = (id: string, on: boolean) =>
    choose(on ? [...shown, id] : shown.filter((other) => other !== id), [id, on]);
  const found = choices.filter(({ label = "" }) =>
    label.toLowerCase().includes(search.toLowerCase()),
  );
  const boxes = () => (
    <>
      {choices.length >= SEARCH_FROM && (
        <input
          type="search"
          class="cw-input cw-filter"
          aria-label={`Search ${label}`}
          placeholder="Search"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {found.map((choice) => (
        <label key={choice.value} class="cw-check">
          <input
            type="checkbox"
            checked={shown.includes(choice.value)}
            disabled={!!choice.disabled || !block.handles("change")}
            onChange={(event) => tick(choice.value, event.currentTarget.checked)}
          />
          {choice.label}
        </label>
      ))}
      {found.length === 0 && <p class="cw-check cw-muted">Nothing to choose</p>}
    </>
  );
  if (inline) {
    return (
      <fieldset class="cw-checks">
        <legend>{label}</legend>
        {boxes()}
      </fieldset>
    );
  }
  const names = shown.map((id) => choices.find((choice) => choice.value === id)?.label);
  const summary = names.length > 2 ? `${names[0]} + ${names.length - 1} more` : names.join(", ");
  const face = <span class="cw-summary">{summary || "None"}</span>;
  return (
    <div class="cw-field">
      <span>{label}</span>
      <Menu
        label={label}
        face={face}
        disabled={!block.handles("change")}
        onToggle={() => setSearch("")}
      >
        {boxes}
      </Menu>
    </div>
  );
}
