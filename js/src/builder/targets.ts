// Where carried parts can be dropped, and the words that say what would come of it.
import type { Row } from "./layout";
import { otherSide, partsOn, type Side, type Tree } from "./tree";

/** Rows are named by id, so that a target outlives a redraw. */
export type Target =
  | { kind: Side; row: string }
  | { kind: "pair"; row: string }
  | { kind: "tray"; row?: undefined }
  | { kind: "tab"; row?: undefined; name: string; label: string }
  | { kind: "start"; row?: undefined };

export interface Outcome {
  title: string;
  refused?: boolean;
  /** The balance as it would be. */
  numerator?: string[];
  denominator?: string[];
}

export type Tab = Extract<Target, { kind: "tab" }>;

const place = (target?: Target) => (target?.kind === "tab" ? target.name : target?.row);

export const sameTarget = (a?: Target, b?: Target) => a?.kind === b?.kind && place(a) === place(b);

/** Every gap between two rows is one side of one line. `position` counts rows from the top. */
export function targetInGap(rows: Row[], position: number): Target {
  const gap = Math.min(Math.max(Math.round(position), 1), rows.length - 1);
  return rows[gap].kind === "line"
    ? { kind: "numerator", row: rows[gap].id }
    : { kind: "denominator", row: rows[gap - 1].id };
}

/** All targets from top to bottom, as the arrow keys visit them. */
export function allTargets(rows: Row[]): Target[] {
  const kinds = (row: Row) =>
    row.kind === "line" ? (["numerator", "pair", "denominator"] as const) : (["pair"] as const);
  return rows.flatMap((row) => kinds(row).map((kind): Target => ({ kind, row: row.id })));
}

/** The one balance that a drop is aimed at; what happens to the others is Python's to work out. */
export function outcome(tree: Tree, moved: string[], target: Target, row?: Row): Outcome | null {
  const carried = new Set(moved);
  const staying = (parts: string[]) => parts.filter((part) => !carried.has(part));
  const tooFew = { title: "A composition needs at least two parts", refused: true };
  if (target.kind === "start") {
    return { title: moved.length > 1 ? "Start with these parts" : "Start with this part" };
  }
  if (target.kind === "tab") {
    const leavesTooFew = tree.parts.length > 0 && staying(tree.parts).length < 2;
    return leavesTooFew ? tooFew : { title: `Move to ${target.label}` };
  }
  if (target.kind === "tray") {
    const left = staying(tree.parts).length;
    if (left === tree.parts.length) return null;
    return left < 2 ? tooFew : { title: "Take out of the composition" };
  }
  if (!row) return null;
  if (target.kind === "pair") {
    const denominator = staying(tree.parts.slice(row.start, row.end));
    return denominator.length ? { title: "New balance", numerator: moved, denominator } : null;
  }
  if (!row.balance) return null;
  const { id } = row.balance;
  const [side, other] = [target.kind, otherSide(target.kind)];
  const here = staying(partsOn(tree, row.balance, side));
  const there = staying(partsOn(tree, row.balance, other));
  if (!here.length && !there.length) return null;
  if (!there.length) return { title: `Swap the sides of ${id}`, [side]: moved, [other]: here };
  return { title: `Into the ${side} of ${id}`, [side]: [...moved, ...here], [other]: there };
}
