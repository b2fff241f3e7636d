// What a drop would draw, as Python worked it out beforehand. The builder asks; the explorer shows.
import { Store } from "./store";

/** Blocks' entries that stand in for the real ones, but only in this `edition` of the page. */
export interface Sketch {
  edition: number;
  entries: Record<string, string>;
}

export interface Shown extends Sketch {
  /** False once the parts have been dropped, and Python's own drawing is on its way. */
  faint: boolean;
}

export class Preview {
  /** The edition of the explorer's page. Each change that Python sends makes a new one. */
  readonly edition = new Store<number | null>(null);
  readonly shown = new Store<Shown | null>(null);
}

/** The sketch, unless the page has changed since it was made. */
export const current = <T extends Sketch>(sketch: T | null | undefined, edition: unknown) =>
  sketch && sketch.edition === edition ? sketch : null;
