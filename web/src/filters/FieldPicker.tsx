import { useState } from "react";
import type { Field } from "../api/types";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { moveFocusByArrows } from "../ui/Popover";
import { matcherOf } from "../ui/search";
import { SearchBox } from "../ui/SearchBox";
import { iconOfType } from "../values/icons";
import styles from "./Editor.module.css";
import { messages } from "./messages";

export function FieldPicker({ fields, onPick }: { fields: Field[]; onPick: (fieldId: string) => void }) {
  const t = useMessages(messages);
  const [search, setSearch] = useState("");
  const matches = matcherOf(search);
  const found = fields.filter((field) => matches(field.displayName, field.fieldName));
  return (
    <div className={styles.editor} onKeyDown={moveFocusByArrows}>
      <SearchBox
        label={t.findField}
        value={search}
        onChange={setSearch}
        onEnter={() => {
          if (found[0]) onPick(found[0].fieldId);
        }}
      />
      <div className={classes(styles.options, styles.fields)}>
        {found.map(({ fieldId, displayName, type }) => (
          <Button key={fieldId} variant="quiet" icon={iconOfType(type)} onClick={() => onPick(fieldId)}>
            {displayName}
          </Button>
        ))}
        {found.length === 0 && <p className={styles.hint}>{t.noField}</p>}
      </div>
    </div>
  );
}
