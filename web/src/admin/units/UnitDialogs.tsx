import { useId } from "react";
import { api } from "../../api/client";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Labelled, textIn } from "../../ui/Form";
import { Note } from "../../ui/States";
import { ActionDialog } from "../parts/ActionDialog";
import { Suggestions } from "../parts/ValuesInput";
import { messages } from "./messages";
import type { Branch } from "./tree";

const useWords = () => ({ ...useMessages(common), ...useMessages(messages) });
const parentIn = (form: FormData) => textIn(form, "parent").trim() || null;

function ParentField({ choices, parent }: { choices: Branch[]; parent?: Branch }) {
  const t = useWords();
  const listId = useId();
  return (
    <>
      <Labelled label={t.parent} hint={t.parentHint}>
        <input name="parent" list={listId} defaultValue={parent?.id} autoComplete="off" />
      </Labelled>
      <Suggestions id={listId} options={choices.map(({ id, label }) => ({ value: id, label }))} />
    </>
  );
}

/** `onPlaced` is given the id of the unit that it has come to be under. */
interface Placing {
  choices: Branch[];
  onPlaced: (parent: string | null) => void;
}

export function AddDialog({ choices, parent, onPlaced }: Placing & { parent?: Branch }) {
  const t = useWords();
  const add = async (form: FormData) => {
    const id = textIn(form, "id").trim();
    const unit = { id, label: textIn(form, "label").trim() || id, parent: parentIn(form) };
    await api("post", "/units", { body: { units: [unit] } });
    onPlaced(unit.parent);
    return unit;
  };
  return (
    <ActionDialog title={t.addUnit} action={t.add} run={add} done={({ label }) => t.added(label)}>
      <Labelled label={t.id} hint={t.idHint}>
        <input name="id" required autoComplete="off" />
      </Labelled>
      <Labelled label={t.name}>
        <input name="label" autoComplete="off" />
      </Labelled>
      <ParentField choices={choices} parent={parent} />
    </ActionDialog>
  );
}

export function RenameDialog({ unit: { id, label } }: { unit: Branch }) {
  const t = useWords();
  return (
    <ActionDialog
      title={t.renameUnit(label)}
      action={t.save}
      run={(form) =>
        api("patch", "/units/{id}", { path: { id }, body: { label: textIn(form, "label").trim() } })
      }
    >
      <Labelled label={t.name}>
        <input name="label" required defaultValue={label} autoComplete="off" />
      </Labelled>
    </ActionDialog>
  );
}

export function MoveDialog({ unit, choices, onPlaced }: Placing & { unit: Branch }) {
  const t = useWords();
  const move = async (form: FormData) => {
    await api("patch", "/units/{id}", { path: { id: unit.id }, body: { parent: parentIn(form) } });
    onPlaced(parentIn(form));
  };
  return (
    <ActionDialog title={t.moveUnit(unit.label)} action={t.move} run={move} done={() => t.moved(unit.label)}>
      <ParentField choices={choices} parent={unit.parent} />
      <Note tone="warning">{t.moveEffect}</Note>
    </ActionDialog>
  );
}

export function DeleteDialog({ unit: { id, label }, members }: { unit: Branch; members: number }) {
  const t = useWords();
  return (
    <ActionDialog
      title={t.deleteUnit(label)}
      action={t.delete}
      isDangerous
      run={() => api("delete", "/units/{id}", { path: { id } })}
      done={() => t.deleted(label)}
    >
      <p>{t.deleteEffect}</p>
      {members > 0 && <Note tone="warning">{t.hasMembers(members)}</Note>}
    </ActionDialog>
  );
}
