import { FilterX } from "lucide-react";
import type { Field } from "../api/types";
import { criteriaFor, replaceField, selectionIn, withoutField } from "../filters/selection";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import type { Exploration } from "./exploration";
import { messages } from "./messages";

export function SelectionActions({ field, exploration }: { field: Field; exploration: Exploration }) {
  const t = useMessages(messages);
  const { criteria, setCriteria } = exploration;
  const { fieldId, displayName } = field;
  const selection = selectionIn(criteria, fieldId);
  if (!selection?.values.length) return null;
  const opposite = criteriaFor(fieldId, { ...selection, isExcluded: !selection.isExcluded });
  return (
    <>
      <Button
        small
        variant="quiet"
        aria-pressed={selection.isExcluded}
        title={t.excludeHint}
        onClick={() => setCriteria(replaceField(criteria, fieldId, opposite))}
      >
        {t.exclude}
      </Button>
      <Button
        small
        variant="quiet"
        icon={FilterX}
        label={t.clearChosen(displayName)}
        onClick={() => setCriteria(withoutField(criteria, fieldId))}
      />
    </>
  );
}
