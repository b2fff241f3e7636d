import { Fragment } from "preact";
import { Icon, IconButton } from "../core/icons";
import { Menu } from "../core/menu";
import { useTrait } from "../core/widget";
import { useEditor } from "./editor";
import { HELP, RESET } from "./glyphs";
import { KEYS } from "./keyboard";
import { Signs } from "./signs";
import { Suggest } from "./suggest";

function Help() {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it.
    <div class="cw-help" tabIndex={0}>
      <p>
        Each line is a balance: the parts above it (<b>+</b>) over the parts below it (<b>−</b>). A
        dashed line is provisional: an automatic split of a group that you have not split yet.
      </p>
      <p>
        Does a balance matter? A filled dot is “Yes”, an empty one “No clear evidence”, and a
        half-filled one with <b>?</b> “Unclear”.
      </p>
      <p>
        Click parts to move several at once. Drag a badge such as <b>y2</b> to move its group, or
        drop parts on it to set them against that group.
      </p>
      <dl>
        {KEYS.map(([keys, action]) => (
          <Fragment key={keys}>
            <dt>{keys}</dt>
            <dd>{action}</dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}

function UndoRedo() {
  const editor = useEditor();
  // Null inside an explorer, whose own buttons undo every kind of change.
  const can = useTrait<{ undo: boolean; redo: boolean } | null>("_can");
  const button = (intent: "undo" | "redo", label: string) => (
    <IconButton
      icon={intent}
      label={label}
      aria-disabled={!can?.[intent]}
      onClick={() => editor.edit(intent)}
    />
  );
  return (
    can && (
      <>
        {button("undo", "Undo")}
        {button("redo", "Redo")}
      </>
    )
  );
}

export function Toolbar() {
  const editor = useEditor();
  const { rows } = editor;
  const title = useTrait<string>("title");
  const offersAnother = useTrait<boolean>("offers_another");
  return (
    <div class="cw-builder-bar">
      <h3 class="cw-heading">{title}</h3>
      {rows.length > 0 && !editor.locked && (
        <>
          <Suggest />
          <Signs />
          <IconButton
            icon={RESET}
            label="Reset the partition"
            onClick={() => editor.edit("reset")}
          />
        </>
      )}
      {offersAnother && rows.length > 0 && (
        <IconButton
          icon="plus"
          label="Add another composition"
          onClick={() => editor.edit("another")}
        />
      )}
      <UndoRedo />
      <Menu label="Help and keys" class="cw-icon-button cw-help-button" face={<Icon icon={HELP} />}>
        {() => <Help />}
      </Menu>
    </div>
  );
}
