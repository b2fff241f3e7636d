import { useLayoutEffect, useState } from "preact/hooks";

/** One value that can be watched. */
export class Store<T> {
  #listeners = new Set<(value: T) => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set(value: T) {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: (value: T) => void) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, redraw] = useState(store.value);
  useLayoutEffect(() => store.subscribe(redraw), [store]);
  return store.value;
}
