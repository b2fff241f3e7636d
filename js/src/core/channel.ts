// Intents to Python, their replies, and what the wait says about the kernel.
import type { AnyModel } from "@anywidget/types";
import { post } from "./outbox";
import { Store } from "./store";

export interface Reply<Value = unknown> {
  value?: Value;
  buffers: DataView[];
  /** Set if Python refused the intent. */
  error?: string;
}

export interface SendOptions {
  buffers?: ArrayBuffer[];
  /** The caller shows a refusal itself, so the widget's own alert stays away. */
  quiet?: boolean;
  /** The page knows the outcome already, and paints that first. */
  afterPaint?: boolean;
}

/** What Jupyter's widget manager has beyond anywidget's interface; marimo has none of it. */
interface JupyterManager {
  kernel?: { status: string; connectionStatus: string } | null;
}

const PATIENCE_MS = 500;
const GONE = "The kernel that ran this widget is gone. Run the cell again.";

export class Channel {
  /** Whether any intent is still unanswered. */
  readonly pending = new Store(false);
  readonly kernel = new Store<"ready" | "busy" | "unreachable" | "gone">("ready");
  /** The last refusal, until it is dismissed or the next intent is sent. */
  readonly refusal = new Store<string | null>(null);
  /** How many menus are open that show the refusal themselves. */
  readonly openMenus = new Store(0);

  #model: AnyModel;
  // Every view of a widget, in every browser tab, hears every reply.
  #prefix = Math.random().toString(36).slice(2);
  #sent = 0;
  #waiting = new Map<string, (reply: Reply) => void>();
  #asked = new Map<string, (reply: Reply) => void>();
  #timer?: number;

  constructor(model: AnyModel, signal: AbortSignal) {
    this.#model = model;
    model.on("msg:custom", ({ reply, value, error }, buffers) =>
      (this.#waiting.get(reply) ?? this.#asked.get(reply))?.({ value, error, buffers }),
    );
    model.on("comm_live_update", () => this.#abandon());
    signal.addEventListener("abort", () => clearInterval(this.#timer));
  }

  /** Calls the Python method marked `@intent`. Never rejects: a refusal comes back as `error`. */
  send<Value = unknown>(intent: string, args: object = {}, options: SendOptions = {}) {
    if (this.kernel.value === "gone") {
      return Promise.resolve<Reply<Value>>({ error: GONE, buffers: [] });
    }
    const id = `${this.#prefix}-${this.#sent++}`;
    this.refusal.set(null);
    this.pending.set(true);
    this.#timer ??= window.setInterval(() => this.#diagnose(), PATIENCE_MS);
    return new Promise<Reply<Value>>((resolve) => {
      this.#waiting.set(id, (reply) => {
        this.#answered(id);
        if (reply.error && reply.error !== GONE && !options.quiet) this.refusal.set(reply.error);
        resolve(reply as Reply<Value>);
      });
      this.#post({ intent, args, id }, options, () => this.#abandon());
    });
  }

  /** Sends an intent of the page's own: the user is told of no wait, refusal or missing kernel. */
  tell<Value>(intent: string, args: object = {}) {
    const id = `${this.#prefix}-${this.#sent++}`;
    return new Promise<Value | undefined>((resolve) => {
      this.#asked.set(id, ({ value }) => {
        this.#asked.delete(id);
        resolve(value as Value);
      });
      // The user's next intent reports that the kernel is gone.
      this.#post({ intent, args, id }, {}, () => this.#asked.delete(id));
    });
  }

  #post(message: object, { buffers, afterPaint }: SendOptions, ifGone: () => void) {
    post(() => {
      try {
        this.#model.send(message, undefined, buffers);
      } catch {
        ifGone(); // Jupyter throws when the kernel has been shut down.
      }
    }, afterPaint);
  }

  #answered(id: string) {
    this.#waiting.delete(id);
    if (this.#waiting.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.pending.set(false);
    this.kernel.set("ready");
  }

  #diagnose() {
    const { kernel } = this.#model.widget_manager as JupyterManager;
    if (kernel === null || kernel?.status === "dead") this.#abandon();
    else
      this.kernel.set(kernel && kernel.connectionStatus !== "connected" ? "unreachable" : "busy");
  }

  #abandon() {
    for (const answer of this.#waiting.values()) answer({ error: GONE, buffers: [] });
    this.kernel.set("gone");
  }
}

export const KERNEL_NOTICES = {
  ready: null,
  busy: "Waiting for the kernel…",
  unreachable: "The kernel cannot be reached. Your changes apply when it is back.",
  gone: GONE,
};
