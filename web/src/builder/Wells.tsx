import { ArrowUp, ChevronDown, Plus, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import { subjectsOf } from "../charts/shape";
import { useLanguage, useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { useDropTarget } from "./dropping";
import { FieldIcon } from "./FieldList";
import { FieldMenu } from "./FieldMenu";
import { GrainSelect, MeasureSettings } from "./FieldSettings";
import { shownIn, type Shown } from "./labels";
import { messages } from "./messages";
import styles from "./panels.module.css";
import { accepts, withFieldRaised, withoutField, type Well } from "./tileFields";
import { useBoard, type TileEditing } from "./useBoard";

interface ChipProps {
  editing: TileEditing;
  well: Well;
  at: number;
  shown: Shown;
  isOpen: boolean;
  onOpen: (at: number | undefined) => void;
}

function Chip({ editing, well, at, shown, isOpen, onOpen }: ChipProps) {
  const t = useMessages(messages);
  const { tile, model, onChange } = editing;
  const { field, label } = shown;
  const isRemark = well === "measures" && subjectsOf(tile.measures ?? [])[at] !== at;
  const icon = field ? <FieldIcon well={well} field={field} /> : <TriangleAlert className={styles.lost} />;
  const rearrange = (next: typeof tile) => {
    onOpen(undefined);
    onChange(next);
  };
  return (
    <li className={classes(styles.chip, isRemark && styles.remark)}>
      <div className={styles.chipLine}>
        {well === "measures" ? (
          <button
            type="button"
            className={styles.chipName}
            title={label}
            aria-expanded={isOpen}
            onClick={() => onOpen(isOpen ? undefined : at)}
          >
            {icon}
            <span>{label}</span>
            <ChevronDown />
          </button>
        ) : (
          <div className={styles.chipName} title={label}>
            {icon}
            <span>{field?.displayName ?? label}</span>
          </div>
        )}
        {well === "dimensions" && field && <GrainSelect {...editing} at={at} field={field} />}
        {at > 0 && !isRemark && (
          <Button
            small
            variant="quiet"
            icon={ArrowUp}
            label={t.moveUp(label)}
            onClick={() => rearrange(withFieldRaised(tile, well, at, model))}
          />
        )}
        <Button
          small
          variant="quiet"
          icon={X}
          label={t.removeField(label)}
          onClick={() => rearrange(withoutField(tile, well, at, model))}
        />
      </div>
      {isOpen && (
        <div className={styles.chipSettings}>
          <MeasureSettings {...editing} at={at} shown={shown} />
        </div>
      )}
    </li>
  );
}

export function FieldWell({ well, ...editing }: TileEditing & { well: Well }) {
  const t = useMessages(messages);
  const board = useBoard();
  const { tile, model } = editing;
  const [open, setOpen] = useState<number>();
  const target = useDropTarget(`well ${well}`, {
    accepts: (offer) => offer.well === well && accepts(tile, offer, model),
    onDrop: (offer) => board.addField(offer, board.selected),
  });
  const shown = shownIn(tile, well, board, useLanguage());
  const unused = model[well].filter((field) => !shown.some(({ id }) => id === field.fieldId));
  return (
    <div {...target} role="group" aria-label={t.wells[well]} className={styles.well}>
      <div className={styles.wellHead}>
        <h3 className={styles.caption}>{t.wells[well]}</h3>
        <FieldMenu
          label={t.addTo[well]}
          fields={unused}
          onPick={(field) => board.addField({ model: model.name, well, field }, board.selected)}
          button={{ small: true, icon: Plus, label: t.addTo[well] }}
        />
      </div>
      {shown.length === 0 ? (
        <p className={styles.vacant}>{t.vacant[well]}</p>
      ) : (
        <ul>
          {shown.map((each, at) => (
            <Chip key={at} {...{ editing, well, at }} shown={each} isOpen={open === at} onOpen={setOpen} />
          ))}
        </ul>
      )}
      {well === "measures" && shown.length > 0 && open === undefined && (
        <p className={styles.hint}>{t.measureHint}</p>
      )}
    </div>
  );
}
