import { useEffect, useRef } from "preact/hooks";
import { useWidget } from "../core/widget";
import type { Props } from "./types";

export function Text({ text, style, link }: { text: string; style: string; link?: string }) {
  return (
    <p class={`cw-words cw-${style}`} data-key={link}>
      {text}
    </p>
  );
}

export const Heading = ({ text }: { text: string }) => <h3 class="cw-heading">{text}</h3>;

export const Code = ({ text }: { text: string }) => <pre class="cw-code">{text}</pre>;

const TONES: Record<string, [sign: string, name: string]> = {
  info: ["i", "Note"],
  good: ["✓", "Good"],
  caution: ["!", "Caution"],
  error: ["×", "Error"],
};

export function Note({ text, tone, children }: Props<{ text: string; tone: string }>) {
  const [sign, name] = TONES[tone];
  return (
    <div class="cw-note" data-tone={tone} role={tone === "error" ? "alert" : "note"}>
      <span class="cw-note-sign" role="img" aria-label={name}>
        {sign}
      </span>
      <div class="cw-flow">
        <p class="cw-words">{text}</p>
        {children}
      </div>
    </div>
  );
}

type GroupProps = Props<{ style: string; label?: string; link?: string; stale?: boolean }>;

export function Group({ style, label, link, stale, children }: GroupProps) {
  const region = style === "scroll" && { role: "group" as const, "aria-label": label, tabIndex: 0 };
  return (
    <div class={`cw-${style}`} data-key={link} inert={stale} {...region}>
      {children}
    </div>
  );
}

export function Details({ label, open, children }: Props<{ label: string; open: boolean }>) {
  return (
    <details class="cw-fold" open={open}>
      <summary>{label}</summary>
      <div class="cw-stack">{children}</div>
    </details>
  );
}

/** Another widget, whose model id is the block's label. */
export function Nested({ label }: { label: string }) {
  const { host } = useWidget();
  const slot = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const el = slot.current as HTMLElement;
    const controller = new AbortController();
    host
      .getWidget(`anywidget:${label}`)
      .then((child) => child.render({ el, signal: controller.signal }))
      .catch((error) => el.replaceChildren(`This part could not be drawn: ${error}`))
      .finally(() => el.removeAttribute("data-drawing"));
    return () => controller.abort();
  }, [label]);
  return <div class="cw-nested" ref={slot} data-drawing="" />;
}
