// Asks Python what a drop would give while the parts hover, so that letting go waits for nothing.
import { current, type Sketch } from "../core/preview";
import type { Widget } from "../core/widget";
import type { Estimates, Tree } from "./tree";

/** An intent, with its arguments. */
export type Edit = [intent: string, args: object];

export interface Outlook extends Sketch {
  tree: Tree;
  estimates: Estimates | null;
}

/** An outlook that is absent is still on its way, or there is none. */
interface Question {
  outlook?: Outlook | null;
}

// A pointer that only passes over a target asks nothing, and a busy kernel gets no long queue.
const DWELL_MS = 20;
const MOST_UNANSWERED = 4;

export class Foresight {
  #aim: Edit | null = null;
  #questions = new Map<string, Question>();
  #dropped: Question | null = null;
  #unanswered = 0;
  #timer?: number;

  constructor(
    readonly widget: Widget,
    readonly redraw: () => void,
  ) {}

  /** Follows the page until the function that it returns is called. */
  watch() {
    const { preview, channel } = this.widget;
    const stops = [
      preview.edition.subscribe(() => {
        this.#questions = new Map();
        this.#askSoon();
      }),
      channel.kernel.subscribe(() => this.#show()),
    ];
    return () => {
      for (const stop of stops) stop();
      this.#dropped = null;
      this.aim(null);
    };
  }

  /** The builder as it will be once Python has answered the last drop, if that is known. */
  get expected() {
    return this.widget.channel.kernel.value === "ready" ? this.#dropped?.outlook : null;
  }

  /** The edit that letting go would make now. */
  aim(edit: Edit | null) {
    if (JSON.stringify(edit) === JSON.stringify(this.#aim)) return;
    this.#aim = edit;
    this.#askSoon();
    this.#show();
  }

  /** Shows what is known of the edit aimed at, in full, until `send` brings the real thing. */
  async drop<T>(send: (isKnown: boolean) => Promise<T>) {
    const { channel, preview } = this.widget;
    const asked = this.#questions.get(JSON.stringify(this.#aim));
    const isOutdated = asked?.outlook && !current(asked.outlook, preview.edition.value);
    const mine = asked && !isOutdated && !channel.pending.value ? asked : null;
    this.#dropped = mine;
    this.#questions = new Map();
    this.#aim = null;
    this.#show();
    const answer = await send(Boolean(mine?.outlook));
    if (this.#dropped === mine) this.#dropped = null;
    this.#show();
    return answer;
  }

  #askSoon() {
    clearTimeout(this.#timer);
    if (this.#aim) this.#timer = window.setTimeout(() => this.#ask(), DWELL_MS);
  }

  async #ask() {
    const [aim, key] = [this.#aim, JSON.stringify(this.#aim)];
    const hasPage = this.widget.preview.edition.value !== null;
    if (!aim || !hasPage || this.#questions.has(key) || this.#unanswered >= MOST_UNANSWERED) return;
    const question: Question = {};
    this.#questions.set(key, question);
    this.#unanswered += 1;
    const [edit, args] = aim;
    question.outlook = await this.widget.channel.tell<Outlook>("preview", { edit, ...args });
    this.#unanswered -= 1;
    this.#askSoon();
    this.#show();
    if (question === this.#dropped) this.redraw();
  }

  #show() {
    const { preview, channel } = this.widget;
    const hovered = this.#questions.get(JSON.stringify(this.#aim))?.outlook;
    const dropped = current(this.#dropped?.outlook, preview.edition.value);
    const outlook = dropped ?? hovered;
    // A kernel that does not answer may be changing the analysis, so this is a preview again.
    const faint = !dropped || channel.kernel.value !== "ready";
    preview.shown.set(outlook ? { ...outlook, faint } : null);
  }
}
