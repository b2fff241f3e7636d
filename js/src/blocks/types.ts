import type { ComponentChildren } from "preact";
import type { Reply } from "../core/channel";

/** A block's line to the handlers that Python gave it. */
export interface Handle {
  id: string;
  handles: (event: string) => boolean;
  emit: (event: string, ...args: unknown[]) => Promise<Reply>;
}

export type Props<Own = unknown> = Own & { block: Handle; children?: ComponentChildren };

export type Control<Value, Own = unknown> = Props<Own & { label: string; value: Value }>;
