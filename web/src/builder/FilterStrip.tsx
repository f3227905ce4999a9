import { ListFilterPlus, Trash2 } from "lucide-react";
import { CriterionControl } from "../filters/CriterionControl";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Badge } from "../ui/States";
import styles from "./canvas.module.css";
import { defaultOf, filtersOf, withDefault, withFilter, withoutFilter } from "./document";
import { useDropTarget } from "./dropping";
import { FieldMenu } from "./FieldMenu";
import { messages } from "./messages";
import { useBoard } from "./useBoard";

/** The filters that readers are offered. What is chosen in one here is its default. */
export function FilterStrip() {
  const t = useMessages(messages);
  const { document, draft, model } = useBoard();
  const filters = filtersOf(document);
  const unused = model.dimensions.filter((field) => !filters.some(({ name }) => name === field.fieldId));
  const add = (name: string) => draft.change((now) => withFilter(now, name));
  const target = useDropTarget("filters", {
    accepts: ({ field }) => unused.some(({ fieldId }) => fieldId === field.fieldId),
    onDrop: ({ field }) => add(field.fieldId),
  });
  return (
    <div {...target} role="group" aria-label={t.filters} className={styles.filters}>
      {filters.map((filter) => {
        const { name } = filter;
        const field = model.dimensions.find(({ fieldId }) => fieldId === name);
        return (
          <div key={name} className={styles.filter}>
            {field ? (
              <CriterionControl
                field={field}
                criterion={defaultOf(filter)}
                values={{ model: model.name }}
                onChange={(criterion) => draft.change((now) => withDefault(now, name, criterion))}
              />
            ) : (
              <Badge tone="danger">{name}</Badge>
            )}
            <Button
              small
              variant="quiet"
              icon={Trash2}
              label={t.removeFilter(field?.displayName ?? name)}
              onClick={() => draft.change((now) => withoutFilter(now, name))}
            />
          </div>
        );
      })}
      <FieldMenu
        label={t.addFilter}
        fields={unused}
        onPick={(field) => add(field.fieldId)}
        button={{ icon: ListFilterPlus, children: t.addFilter }}
      />
      <p>{filters.length === 0 ? t.noFiltersHint : t.filtersHint}</p>
    </div>
  );
}
