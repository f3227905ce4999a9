import { useDraggable } from "@dnd-kit/core";
import { Check, Plus, Sigma } from "lucide-react";
import { useState } from "react";
import type { Field, Model } from "../api/types";
import { TypeIcon } from "../code/TypeIcon";
import { useMessages } from "../i18n/language";
import { measureOf } from "../query/choices";
import { links } from "../routing/links";
import { Select } from "../ui/Form";
import { moveFocusByArrows } from "../ui/Popover";
import { matcherOf } from "../ui/search";
import { SearchBox } from "../ui/SearchBox";
import { messages } from "./messages";
import styles from "./panels.module.css";
import type { Offer, Well } from "./tileFields";
import { useBoard } from "./useBoard";

export function FieldIcon({ well, field }: { well: Well; field?: Pick<Field, "type"> }) {
  const type = field?.type ?? "string";
  if (well === "measures") return <Sigma className={styles.measureIcon} />;
  return <TypeIcon type={type} className={styles.dimensionIcon} />;
}

function FieldButton({ offer, isUsed }: { offer: Offer; isUsed: boolean }) {
  const board = useBoard();
  const { setNodeRef, listeners } = useDraggable({ id: `field ${offer.field.fieldId}`, data: offer });
  return (
    <button
      ref={setNodeRef}
      {...listeners}
      type="button"
      className={styles.field}
      title={offer.field.displayName}
      onClick={() => board.addField(offer, board.selected)}
    >
      <FieldIcon {...offer} />
      <span>{offer.field.displayName}</span>
      {isUsed ? <Check className={styles.used} /> : <Plus className={styles.plus} />}
    </button>
  );
}

/** `usual` is the model that it starts on. */
export function FieldList({ usual }: { usual: Model }) {
  const t = useMessages(messages);
  const { models, modelNamed, tiles, selected } = useBoard();
  const [search, setSearch] = useState("");
  const [name, setName] = useState(usual.name);
  const model = modelNamed(name);
  const tile = selected === undefined ? undefined : tiles[selected];
  const matches = (field: Field) => matcherOf(search)(field.displayName, field.fieldId);
  const isUsed = (well: Well, field: Field) =>
    (tile?.[well] ?? [])
      .map(measureOf)
      .some((each) => each.name === field.fieldId && (each.model ?? usual.name) === name);
  const groups = (["measures", "dimensions"] as const)
    .map((well) => ({ well, fields: model[well].filter(matches) }))
    .filter(({ fields }) => fields.length > 0);
  return (
    <section className={styles.fields} aria-label={t.fields}>
      {models.length > 1 && (
        <Select
          aria-label={t.fieldsOf}
          value={name}
          options={models.map((each) => ({ value: each.name, label: each.label }))}
          onChange={setName}
        />
      )}
      <div className={styles.searched} onKeyDown={moveFocusByArrows}>
        <SearchBox label={t.searchFields} value={search} onChange={setSearch} />
        <div className={styles.groups}>
          {groups.map(({ well, fields }) => (
            <div key={well} role="group" aria-label={t.wells[well]}>
              <h2 className={styles.caption}>{t.wells[well]}</h2>
              {fields.map((field) => (
                <FieldButton
                  key={field.fieldId}
                  offer={{ model: name, well, field }}
                  isUsed={isUsed(well, field)}
                />
              ))}
            </div>
          ))}
          {groups.length === 0 && <p className={styles.hint}>{t.noFields}</p>}
          <a className={styles.hint} href={links.edit("model", name)}>
            {t.editModel}
          </a>
        </div>
      </div>
      <p className={styles.hint}>{t.fieldsHint}</p>
    </section>
  );
}
