// The selected balance: its formula, what its sign means, and all that can be done to it.
import { IconButton } from "../core/icons";
import { useEditor } from "./editor";
import { balanceId } from "./layout";
import {
  type Balance,
  type Estimates,
  labelsOf,
  partsOn,
  SIDES,
  shortList,
  shortName,
} from "./tree";

function GeometricMean({ parts }: { parts: string[] }) {
  if (parts.length === 1) return <span>{parts[0]}</span>;
  const factors = parts.length > 6 ? [...parts.slice(0, 2), "…", parts.at(-1)] : parts;
  return (
    <span title={parts.join(", ")}>
      ({factors.join(" × ")})<sup>1/{parts.length}</sup>
    </span>
  );
}

export function Details({ balance, estimates }: { balance: Balance; estimates: Estimates | null }) {
  const editor = useEditor();
  const { id, key } = balance;
  const [top, bottom] = SIDES.map((side) => partsOn(editor.tree, balance, side));
  const [above, below] = [top, bottom].map((side) =>
    side.map((part) => shortName(editor.tree, part)),
  );
  const [r, s] = [top.length, bottom.length];
  const estimate = estimates?.byKey[key];
  const picked = [...editor.picked];
  const action = (label: string, run: () => void) => (
    <button key={label} type="button" class="cw-button" onClick={run}>
      {label}
    </button>
  );
  const moveTo = (label: string, kind: "numerator" | "denominator" | "pair") => {
    const target = { kind, row: balanceId(balance) };
    return editor.outcome(picked, target) && action(label, () => editor.drop(picked, target));
  };
  const spokenFormula =
    `${id} is the square root of ${r * s} over ${r + s}, times the log of the geometric mean of ` +
    `${shortList(labelsOf(editor.tree, top), 8)} over that of ${shortList(labelsOf(editor.tree, bottom), 8)}.`;

  return (
    <section
      class="cw-details"
      aria-label={`Balance ${id}`}
      data-key={key}
      style={{ "--colour": balance.colour }}
    >
      <IconButton icon="close" label="Close the details" onClick={() => editor.select(null)} />
      <div class="cw-formula" role="img" aria-label={spokenFormula}>
        <span>
          <b>{id}</b> = √<span class="cw-radicand">{`${r}·${s}/${r + s}`}</span> · ln
        </span>
        <span class="cw-fraction">
          <GeometricMean parts={above} />
          <GeometricMean parts={below} />
        </span>
      </div>
      <p>
        {estimate && (
          <span class="cw-reading">
            Estimate <b>{estimate[3]}</b> {estimate[4] && `(${estimate[4]})`}.{" "}
          </span>
        )}
        {estimates ? "A positive estimate means a higher response" : `${id} is higher`} with more{" "}
        <b>{shortList(above)}</b> relative to <b>{shortList(below)}</b>.
      </p>
      {!editor.locked && (
        <div class="cw-actions">
          {picked.length > 0 ? (
            <>
              <span>Move the {picked.length} selected:</span>
              {moveTo("Above the line", "numerator")}
              {moveTo("Below the line", "denominator")}
              {moveTo("Against this group", "pair")}
            </>
          ) : (
            <>
              {action("Rename", () => editor.rename(balance))}
              {action("Flip", () => editor.edit("flip", { key }))}
              {balance.provisional
                ? action("Keep this split", () => editor.edit("keep", { key }))
                : action("Make provisional", () => editor.edit("unsplit", { key }))}
              {action("Select its parts", () => editor.pick([...top, ...bottom], true))}
            </>
          )}
        </div>
      )}
    </section>
  );
}
