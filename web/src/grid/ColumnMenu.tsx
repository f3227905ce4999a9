import { Columns3 } from "lucide-react";
import { useState } from "react";
import type { Field } from "../api/types";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Form";
import { Row } from "../ui/Page";
import { moveFocusByArrows, Popover } from "../ui/Popover";
import { matcherOf } from "../ui/search";
import { SearchBox } from "../ui/SearchBox";
import { messages } from "./messages";
import styles from "./PagedGrid.module.css";

interface ColumnMenuProps {
  headers: Field[];
  hidden: string[];
  onChange: (hidden: string[]) => void;
}

/** A searchable list of fields to tick. `prompt` names its search box. */
export function ColumnList({ headers, hidden, onChange, prompt }: ColumnMenuProps & { prompt: string }) {
  const t = useMessages(messages);
  const [search, setSearch] = useState("");
  const found = headers.filter((field) => matcherOf(search)(field.displayName));
  const show = (fields: Field[], isShown: boolean) => {
    const ids = fields.map((field) => field.fieldId);
    onChange([...hidden.filter((fieldId) => !ids.includes(fieldId)), ...(isShown ? [] : ids)]);
  };
  return (
    <div className={styles.columnMenu} onKeyDown={moveFocusByArrows}>
      <SearchBox label={prompt} value={search} onChange={setSearch} />
      <div className={styles.columnList}>
        {found.map((field, place) => (
          <Checkbox
            key={place}
            label={field.displayName}
            checked={!hidden.includes(field.fieldId)}
            onChange={({ target }) => show([field], target.checked)}
          />
        ))}
      </div>
      <Row>
        <Button small onClick={() => show(found, true)}>
          {t.showAll}
        </Button>
        <Button small onClick={() => show(found, false)}>
          {t.hideAll}
        </Button>
      </Row>
    </div>
  );
}

export function ColumnMenu(props: ColumnMenuProps) {
  const t = useMessages(messages);
  const total = props.headers.length;
  const shown = props.headers.filter((field) => !props.hidden.includes(field.fieldId)).length;
  return (
    <Popover
      label={t.columns}
      align="end"
      trigger={(trigger) => (
        <Button {...trigger} icon={Columns3} disabled={total === 0}>
          {shown < total ? t.columnsShown(shown, total) : t.columns}
        </Button>
      )}
    >
      {() => <ColumnList {...props} prompt={t.findColumn} />}
    </Popover>
  );
}
