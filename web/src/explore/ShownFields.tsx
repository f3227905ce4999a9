import { ChevronDown } from "lucide-react";
import type { Field } from "../api/types";
import { ColumnList } from "../grid/ColumnMenu";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Popover } from "../ui/Popover";
import { messages } from "./messages";

interface ShownFieldsProps {
  label: string;
  fields: Field[];
  shown: Field[];
  onChange: (fieldIds: string[]) => void;
}

export function ShownFields({ label, fields, shown, onChange }: ShownFieldsProps) {
  const t = useMessages(messages);
  const { search } = useMessages(common);
  const allBut = (some: string[]) => fields.map(({ fieldId }) => fieldId).filter((id) => !some.includes(id));
  const trigger = (opener: object) => (
    <Button {...opener}>
      {label} <span className="muted">{t.someOf(shown.length, fields.length)}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Popover label={label} trigger={trigger}>
      {() => (
        <ColumnList
          headers={fields}
          hidden={allBut(shown.map(({ fieldId }) => fieldId))}
          prompt={search}
          onChange={(hidden) => onChange(allBut(hidden))}
        />
      )}
    </Popover>
  );
}
