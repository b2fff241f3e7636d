// Lays the tree out as nested fractions in one flat list: part, line, part, line, part.
import {
  type Balance,
  childFinder,
  firstBalance,
  otherSide,
  SIDES,
  type Side,
  type Tree,
} from "./tree";

export const ROW_HEIGHT = 24;
export const COLUMN_WIDTH = 22;

const MOST_PARTS_UNFOLDED = 12;
const LEAVES_WHEN_FOLDED = 8;

export interface Row {
  id: string;
  /** A `line` is an open balance; a `group` is a collapsed one. */
  kind: "part" | "line" | "group";
  index: number;
  column: number;
  start: number;
  end: number;
  /** The first and last rows of everything that this row stands for. */
  first: number;
  last: number;
  balance?: Balance;
  parent?: { balance: Balance; side: Side };
  /** The side that runs on in this line's column, because indenting it would take too much room. */
  runsOn?: Side;
}

export const partId = (part: string) => `part:${part}`;
export const balanceId = (balance: Balance) => `balance:${balance.origin}`;

/** The rows of one side of a line. */
export const rowsOn = (line: Row, side: Side): [number, number] =>
  side === "numerator" ? [line.first, line.index - 1] : [line.index + 1, line.last];

export function layOut(tree: Tree, collapsed: Set<string>, columns: number): Row[] {
  const child = childFinder(tree);
  const sizes = new Map<Balance | undefined, { rows: number; depth: number }>();
  const size = (balance?: Balance) => sizes.get(balance) ?? { rows: 1, depth: 0 };
  for (const balance of tree.balances.toReversed()) {
    if (collapsed.has(balance.origin)) continue;
    const [top, bottom] = SIDES.map((side) => size(child(balance, side)));
    const depth = Math.max(top.depth, bottom.depth) + 1;
    sizes.set(balance, { rows: top.rows + 1 + bottom.rows, depth });
  }

  const rows: Row[] = [];
  type Place = Pick<Row, "balance" | "parent" | "start" | "first" | "column"> & { flat?: boolean };
  const todo: Place[] = tree.balances
    .slice(0, 1)
    .map((balance) => ({ balance, start: 0, first: 0, column: 0 }));
  for (const { flat, ...place } of todo) {
    const { balance, start, first, column } = place;
    const id = balance ? balanceId(balance) : partId(tree.parts[start]);
    const end = balance?.end ?? start + 1;
    const last = first + size(balance).rows - 1;
    if (!balance || first === last) {
      rows[first] = { ...place, id, end, last, index: first, kind: balance ? "group" : "part" };
      continue;
    }
    const rowsOf = (side: Side) => size(child(balance, side)).rows;
    const index = first + rowsOf("numerator");
    // Only the larger side may run on, which keeps the indentation within log2 of the parts.
    const larger = rowsOf("numerator") > rowsOf("denominator") ? "numerator" : "denominator";
    const tight = column + size(balance).depth > columns;
    const chain = flat && rowsOf(otherSide(larger)) === 1;
    const runsOn = rowsOf(larger) > 1 && (tight || chain) ? larger : undefined;
    rows[index] = { ...place, id, end, last, index, runsOn, kind: "line" };
    for (const side of SIDES) {
      todo.push({
        balance: child(balance, side),
        parent: { balance, side },
        start: side === "numerator" ? start : balance.cut,
        first: side === "numerator" ? first : index + 1,
        column: side === runsOn ? column : column + 1,
        flat: side === runsOn,
      });
    }
  }
  return rows;
}

/** The groups to collapse so that a large tree shows its top levels and its first balance. */
export function overview(tree: Tree): Set<string> {
  if (tree.parts.length <= MOST_PARTS_UNFOLDED) return new Set();
  const child = childFinder(tree);
  // A suggested tree's y1, its most telling balance, need not be at the top.
  const { start, end } = firstBalance(tree);
  const open = tree.balances.filter(
    (b, level) => level < LEAVES_WHEN_FOLDED - 1 || (b.start <= start && end <= b.end),
  );
  const below = open.flatMap((balance) => SIDES.flatMap((side) => child(balance, side) ?? []));
  return new Set(below.filter((b) => !open.includes(b)).map((b) => b.origin));
}
