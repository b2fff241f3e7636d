import { useRef, useState } from "preact/hooks";
import type { Handle } from "./types";

/**
 * A control's value: the user's latest choice until Python has answered it, and then Python's.
 * `choose` takes what to show meanwhile, and what to send if that differs.
 */
export function useChoice<Value>(block: Handle, value: Value) {
  const [pending, setPending] = useState<{ value: Value } | null>(null);
  const choose = async (shown: Value, sent: unknown = shown) => {
    const mine = { value: shown };
    setPending(mine);
    await block.emit("change", sent);
    setPending((latest) => (latest === mine ? null : latest));
  };
  return [pending ? pending.value : value, choose] as const;
}

/** Calls `send` with the latest value only, and never while an earlier call is unanswered. */
export function useLatestOnly<Value>(send: (value: Value) => Promise<unknown>) {
  const queue = useRef<{ busy: boolean; next?: { value: Value } }>({ busy: false }).current;
  return async (value: Value) => {
    queue.next = { value };
    if (queue.busy) return;
    queue.busy = true;
    while (queue.next) {
      const next = queue.next.value;
      queue.next = undefined;
      await send(next);
    }
    queue.busy = false;
  };
}
