// Results in words and headline figures.
import { useEffect, useRef } from "preact/hooks";
import "./findings.css";
import { measure } from "../core/zoom";
import type { Props } from "./types";

type FindingProps = Props<{
  label: string;
  title: string;
  pieces: [before: string, stressed: string, after: string];
  term: string;
  colour: string | null;
  tag: string;
  selected: boolean;
}>;

/** Scrolls the panel alone: `scrollIntoView` would move the notebook too. */
function reveal(card: HTMLElement) {
  const panel = card.closest(".cw-scroll");
  if (!panel) return;
  const [inner, outer] = [card, panel].map((element) => measure(element).box);
  panel.scrollTop += Math.min(inner.top - outer.top, 0) || Math.max(inner.bottom - outer.bottom, 0);
}

export function Finding({
  block,
  label,
  title,
  pieces,
  term,
  colour,
  tag,
  selected,
}: FindingProps) {
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (selected && card.current) reveal(card.current);
  }, [selected]);
  const name = (
    <>
      {term && <span class="cw-muted">{term}</span>} {title}
    </>
  );
  return (
    <div
      ref={card}
      class="cw-finding"
      data-key={label}
      data-selected={selected ? "" : undefined}
      style={colour ? { "--cw-finding": colour } : undefined}
    >
      <h3>
        {block.handles("click") ? (
          <button type="button" aria-pressed={selected} onClick={() => block.emit("click")}>
            {name}
          </button>
        ) : (
          <span>{name}</span>
        )}
        {tag && <small>{tag}</small>}
      </h3>
      <p>
        {pieces[0]}
        <strong>{pieces[1]}</strong>
        {pieces[2]}
      </p>
    </div>
  );
}

interface FiguresProps {
  label: string;
  tiles: [name: string, value: string, interval: string][];
  caption: string;
  warn: boolean;
}

export function Figures({ label, tiles, caption, warn }: FiguresProps) {
  return (
    <section class="cw-figures" aria-label={label} data-warn={warn ? "" : undefined}>
      <dl>
        {tiles.map(([name, value, interval]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
            <dd title={interval}>{interval}</dd>
          </div>
        ))}
      </dl>
      <p role="status" title={caption}>
        {caption}
      </p>
    </section>
  );
}
