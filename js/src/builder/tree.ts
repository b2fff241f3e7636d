// The partition as Python describes it: parts in reading order, and balances as ranges of them.

export type Side = "numerator" | "denominator";

export interface Balance {
  key: string;
  /** Stays the same while edits change the balance's parts, and with them its key. */
  origin: string;
  id: string;
  label: string;
  colour: string;
  named: boolean;
  provisional: boolean;
  /** The numerator is parts[start..cut), the denominator parts[cut..end). */
  start: number;
  cut: number;
  end: number;
}

export interface Tree {
  parts: string[];
  /** The parts without the opening words that they share, if they are long and share any. */
  short: string[];
  /** What people call each column that has a label. */
  labels: Record<string, string>;
  /** Level by level, so a parent comes before its children. */
  balances: Balance[];
}

export type Verdict = "Yes" | "Unclear" | "No clear evidence";

/** Estimate and bounds as numbers, the estimate and the interval as text, and the verdict. */
export type Estimate = [number | null, number | null, number | null, string, string, Verdict];

export interface Estimates {
  caption: string;
  /** Whether Scheffé's intervals can be switched off: not once parts were tried and left out. */
  optional: boolean;
  /** The axis that all intervals share. It includes zero. */
  domain: [number, number];
  byKey: Record<string, Estimate>;
}

export const SIDES: Side[] = ["numerator", "denominator"];

export const otherSide = (side: Side): Side => (side === "numerator" ? "denominator" : "numerator");

export const range = (balance: Balance, side: Side): [number, number] =>
  side === "numerator" ? [balance.start, balance.cut] : [balance.cut, balance.end];

export const partsOn = (tree: Tree, balance: Balance, side: Side) =>
  tree.parts.slice(...range(balance, side));

export const labelOf = ({ labels }: Tree, part: string) =>
  Object.hasOwn(labels, part) ? labels[part] : part;

export const labelsOf = (tree: Tree, parts: string[]) => parts.map((part) => labelOf(tree, part));

/** For a tooltip: the label, and under it the column's own name. */
export const bothNames = (tree: Tree, part: string) =>
  [...new Set([labelOf(tree, part), part])].join("\n");

export const shortName = (tree: Tree, part: string) =>
  tree.short[tree.parts.indexOf(part)] ?? labelOf(tree, part);

export const firstBalance = ({ balances }: Tree) =>
  balances.find(({ id }) => id === "y1") ?? balances[0];

/** A function that finds the balance splitting one side of another; a lone part has none. */
export function childFinder(tree: Tree) {
  const byRange = new Map(tree.balances.map((b) => [`${b.start},${b.end}`, b]));
  return (balance: Balance, side: Side) => byRange.get(range(balance, side).join());
}

/** `a, b, c`, or `a, b + 7 more`. */
export function shortList(parts: string[], most = 4) {
  if (parts.length <= most) return parts.join(", ");
  return `${parts.slice(0, most - 1).join(", ")} + ${parts.length - most + 1} more`;
}

export const partMatches = (tree: Tree, part: string, query: string) =>
  matches(bothNames(tree, part), query);

export const matches = (text: string, query: string) =>
  query !== "" && text.toLowerCase().includes(query.toLowerCase());
