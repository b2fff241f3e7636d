// What one view of the builder remembers, none of which changes the partition, and its actions.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Store } from "../core/store";
import type { Widget } from "../core/widget";
import { type Edit, Foresight } from "./foresight";
import { balanceId, layOut, overview, partId, type Row } from "./layout";
import { outcome, type Tab, type Target } from "./targets";
import { type Balance, firstBalance, labelsOf, partsOn, shortList, type Tree } from "./tree";

/** Python's answer to an edit: a sentence for screen readers. */
export interface Report {
  said: string;
}

interface Carry {
  parts: string[];
  by: "pointer" | "keyboard";
  target?: Target;
}

// An edit brings in a few balances at most; more than this is another tree.
const MOST_NEW_BALANCES = 8;

export class Editor {
  readonly version = new Store(0);
  readonly uid = `cw-${Math.random().toString(36).slice(2)}`;
  tree: Tree = { parts: [], short: [], labels: {}, balances: [] };
  rows: Row[] = [];
  grid: HTMLElement | null = null;

  collapsed = new Set<string>();
  picked = new Set<string>();
  /** Parts that have been dropped, and whose edit Python has not answered yet. */
  waiting: string[] = [];
  /** Parts that have just been moved. */
  landed: string[] = [];
  carry: Carry | null = null;
  /** The id of the row that the keyboard is on. */
  cursor = "";
  /** The id of a row to scroll to at the next redraw. */
  wanted = "";
  renaming = "";
  /** Whether to list the keys. Leaving the tree keeps them, or a click would miss what moved. */
  usesKeys = false;
  query = "";
  note = "";

  #byId = new Map<string, Row>();
  #laidOut: unknown[] = [];

  readonly foresight: Foresight;

  constructor(readonly widget: Widget) {
    this.foresight = new Foresight(widget, () => this.update({}));
  }

  /** Whether the partition can only be looked at. Python refuses edits as well. */
  get locked() {
    return this.widget.model.get("locked") === "partition";
  }

  /** The explorer's other compositions. */
  get tabs(): Tab[] {
    const neighbours: string[][] = this.widget.model.get("neighbours");
    return neighbours.map(([name, label]) => ({ kind: "tab", name, label }));
  }

  /** Changes fields and redraws. `said` is for screen readers. */
  update({ said, ...changes }: Partial<Editor> & { said?: string }) {
    if (said) this.widget.announce(said);
    Object.assign(this, changes);
    if ("carry" in changes) this.#aim();
    this.version.set(this.version.value + 1);
  }

  /** Other parts make another model, and a look at that would be a search that nobody counts. */
  #aim() {
    const { parts = [], target } = this.carry ?? {};
    const staysWithin = parts.every((part) => this.tree.parts.includes(part));
    const edit = target && staysWithin && this.#editInTree(parts, target);
    this.foresight.aim(edit ? [edit[0], { parts, ...edit[1] }] : null);
  }

  /** Brings the rows up to date. Called while drawing. */
  arrange(tree: Tree, columns: number) {
    if (tree !== this.tree) {
      const known = new Set(this.tree.balances.map((balance) => balance.origin));
      const fresh = tree.balances.filter((balance) => !known.has(balance.origin)).length;
      const gone = known.size - (tree.balances.length - fresh);
      // What was folded to fit many parts should not hide the few that a search leaves.
      const isPruned = gone > MOST_NEW_BALANCES && gone > tree.balances.length;
      if (fresh > MOST_NEW_BALANCES + this.waiting.length || isPruned) {
        this.collapsed = overview(tree);
        this.wanted = this.cursor = balanceId(firstBalance(tree));
      }
      this.tree = tree;
    }
    const inputs = [tree, this.collapsed, columns];
    if (inputs.every((input, i) => input === this.#laidOut[i])) return;
    const place = this.row(this.cursor)?.index ?? 0;
    this.#laidOut = inputs;
    this.rows = layOut(tree, this.collapsed, columns);
    this.#byId = new Map(this.rows.map((row) => [row.id, row]));
    if (!this.row(this.cursor)) this.cursor = (this.rows[place] ?? this.rows.at(-1))?.id ?? "";
  }

  row = (id = "") => this.#byId.get(id);

  partsOf = (row: Row) => this.tree.parts.slice(row.start, row.end);

  outcome(parts: string[], target?: Target) {
    return target ? outcome(this.tree, parts, target, this.row(target.row)) : null;
  }

  /** What goes along when these parts are grabbed: the whole selection, if they belong to it. */
  withPicked(parts: string[]) {
    return parts.every((part) => this.picked.has(part)) ? [...this.picked] : parts;
  }

  pick(parts: string[], on = !parts.every((part) => this.picked.has(part))) {
    if (this.locked && on) return;
    const picked = new Set(this.picked);
    for (const part of parts) picked[on ? "add" : "delete"](part);
    const said = `${shortList(labelsOf(this.tree, parts))} ${on ? "selected" : "deselected"}. ${picked.size} in all.`;
    this.update({ picked, said, note: "" });
  }

  goTo(id: string) {
    this.update({ cursor: id, wanted: id });
  }

  focus() {
    this.grid?.focus({ preventScroll: true });
  }

  /** Shows a balance's details, here and wherever the `selected` trait is linked. */
  select(key: string | null) {
    this.widget.model.set("selected", key);
    this.widget.model.save_changes();
  }

  fold(balance: Balance, closed = !this.collapsed.has(balance.origin)) {
    const collapsed = new Set(this.collapsed);
    collapsed[closed ? "add" : "delete"](balance.origin);
    const said = `${balance.id} ${closed ? "collapsed" : "expanded"}.`;
    this.update({ collapsed, said });
    this.goTo(balanceId(balance));
  }

  rename(balance: Balance) {
    if (this.locked) return;
    this.reveal(balance);
    this.update({ renaming: balance.origin });
  }

  /** Opens the groups that hide a part or a balance, and goes to it. */
  reveal(what: string | Balance) {
    const start = typeof what === "string" ? this.tree.parts.indexOf(what) : what.start;
    const end = typeof what === "string" ? start + 1 : what.end;
    const hiding = this.tree.balances.filter(
      (b) => b !== what && b.start <= start && end <= b.end && this.collapsed.has(b.origin),
    );
    if (hiding.length) {
      this.collapsed = new Set(this.collapsed);
      for (const balance of hiding) this.collapsed.delete(balance.origin);
    }
    this.goTo(typeof what === "string" ? partId(what) : balanceId(what));
  }

  /** Asks Python for an edit, and returns its refusal if it refuses. */
  async edit(intent: string, args: object = {}, options = {}) {
    const { value, error } = await this.widget.send<Report>(intent, args, options);
    this.update({ said: value?.said ?? "", note: "" });
    return error;
  }

  /** Sends parts that have been dropped, or otherwise told where to go. */
  async relocate(intent: string, parts: string[], args: object = {}) {
    const picked = new Set([...this.picked].filter((part) => !parts.includes(part)));
    const error = await this.foresight.drop((isKnown) => {
      this.update({ carry: null, picked, landed: [], waiting: [...this.waiting, ...parts] });
      return this.edit(intent, { parts, ...args }, { afterPaint: isKnown });
    });
    this.update({ waiting: this.waiting.slice(parts.length), landed: error ? [] : parts });
    if (!error && !this.carry && this.tree.parts.includes(parts[0])) this.#follow(parts);
  }

  #follow(parts: string[]) {
    const start = this.tree.parts.indexOf(parts[0]);
    const group = this.tree.balances.find(
      (b) => b.start === start && b.end === start + parts.length,
    );
    this.reveal(group ?? parts[0]);
  }

  drop(parts: string[], target?: Target) {
    const result = this.outcome(parts, target);
    const edit = target && this.#editInTree(parts, target);
    if (!target || !result) this.cancel();
    else if (result.refused) this.update({ carry: null, note: `${result.title}.` });
    else if (target.kind === "tray") this.relocate("remove", parts);
    else if (target.kind === "tab") this.relocate("hand_over", parts, { to: target.name });
    else if (target.kind === "start") this.add([...new Set([...this.picked, ...parts])]);
    else if (edit) this.relocate(edit[0], parts, edit[1]);
    else this.cancel();
  }

  /** What dropping the parts on one of the tree's rows asks of Python. */
  #editInTree(parts: string[], target: Target): Edit | null {
    const row = this.row(target.row);
    if (!row || !this.outcome(parts, target)) return null;
    if (!row.balance) return ["pair", { partner: this.tree.parts[row.start] }];
    const { key } = row.balance;
    if (target.kind !== "numerator" && target.kind !== "denominator") return ["pair", { key }];
    const unsettled = new Set([...parts, ...this.waiting]);
    const beside = partsOn(this.tree, row.balance, target.kind).find((p) => !unsettled.has(p));
    return ["move", { key, side: target.kind, beside }];
  }

  /** A composition cannot start with one part, so the first waits, selected, for a second. */
  add(parts: string[]) {
    if (this.tree.parts.length + parts.length > 1) return void this.relocate("add", parts);
    this.carry = null;
    this.pick(parts, true);
  }

  cancel() {
    this.update({ carry: null, said: "Cancelled. Nothing moved." });
  }
}

export const EditorContext = createContext<Editor>(null as never);

export const useEditor = () => useContext(EditorContext);
