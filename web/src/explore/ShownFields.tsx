import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { Field } from "../api/types";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Form";
import { Row } from "../ui/Page";
import { moveFocusByArrows, Popover } from "../ui/Popover";
import styles from "./Controls.module.css";
import { messages } from "./messages";

const MOST_WITHOUT_SEARCH = 10;

interface ShownFieldsProps {
  label: string;
  fields: Field[];
  shown: Field[];
  onChange: (fieldIds: string[]) => void;
}

function Choices({ fields, shown, onChange }: ShownFieldsProps) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const [search, setSearch] = useState("");
  const found = fields.filter(({ displayName }) =>
    displayName.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const show = (some: Field[], isShown: boolean) =>
    onChange(
      fields
        .filter((field) => (some.includes(field) ? isShown : shown.includes(field)))
        .map(({ fieldId }) => fieldId),
    );
  return (
    <div className={styles.fields} onKeyDown={moveFocusByArrows}>
      {fields.length > MOST_WITHOUT_SEARCH && (
        <input
          type="search"
          aria-label={words.search}
          placeholder={words.search}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <div className={styles.choices}>
        {found.map((field) => (
          <Checkbox
            key={field.fieldId}
            label={field.displayName}
            checked={shown.includes(field)}
            onChange={(event) => show([field], event.target.checked)}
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

export function ShownFields(props: ShownFieldsProps) {
  const { label, fields, shown } = props;
  const t = useMessages(messages);
  const trigger = (opener: object) => (
    <Button {...opener}>
      {label} <span className="muted">{t.someOf(shown.length, fields.length)}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Popover label={label} trigger={trigger}>
      {() => <Choices {...props} />}
    </Popover>
  );
}
