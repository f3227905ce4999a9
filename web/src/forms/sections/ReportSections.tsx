import { TypeIcon } from "../../code/TypeIcon";
import { listOf } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { Checkbox, Select } from "../../ui/Form";
import { Row } from "../../ui/Page";
import { targetChoice } from "../controls/choices";
import { ColumnList } from "../controls/ColumnList";
import { ItemList, moved, type Item } from "../controls/ItemList";
import { AddPicker } from "../controls/Picker";
import { Section } from "../controls/Section";
import { readColumn, readOrder, withKeys, withList, writeOrder } from "../document/nodes";
import { fieldsOf, isSame, referenceTo, resolveReference } from "../document/scope";
import { useEditing } from "../editing";
import styles from "../forms.module.css";
import { messages } from "../messages";

function Order() {
  const t = useMessages(messages);
  const { document, scope, change } = useEditing();
  const nodes = listOf(document.orderBy);
  const keys = nodes
    .map(readOrder)
    .map((key) => ({ ...key, target: resolveReference(scope, key.reference) }));
  const set = (next: unknown[]) => change(withList(document, "orderBy", next));
  const items = keys.map(({ reference, isDescending, target }, place): Item => ({
    name: reference,
    summary: (
      <>
        <span className={styles.icon}>{target && <TypeIcon type={target.type} />}</span>
        <span className={styles.label} title={reference}>
          {target?.label ?? reference}
        </span>
        <Select
          aria-label={t.directionOf(reference)}
          value={isDescending ? "desc" : "asc"}
          options={(["asc", "desc"] as const).map((value) => ({ value, label: t.directions[value] }))}
          onChange={(way) => set(nodes.with(place, writeOrder({ reference, isDescending: way === "desc" })))}
        />
      </>
    ),
    onRemove: () => set(nodes.toSpliced(place, 1)),
  }));
  const add = (reference: string) => set([...nodes, writeOrder({ reference, isDescending: false })]);
  const choices = () =>
    [...scope.computed, ...scope.fields]
      .filter((target) => !keys.some((key) => isSame(key.target, target)))
      .map((target) => targetChoice(target, () => add(referenceTo(target))));
  return (
    <Section title={t.order} path="orderBy">
      <ItemList path="orderBy" items={items} onMove={(from, to) => set(moved(nodes, from, to))} />
      <Row>
        <AddPicker label={t.addOrder} choices={choices} />
      </Row>
    </Section>
  );
}

export function ReportSections() {
  const t = useMessages(messages);
  const { document, scope, change } = useEditing();
  const usual = fieldsOf(scope.sources[0]!).map(referenceTo);
  const listed = listOf(document.columns).map((node) => readColumn(node).name);
  const followsColumns = (document.criteriaFields ?? null) === null;
  const toggle = () =>
    change(
      withKeys(document, {
        criteriaFields: followsColumns ? (listed.length > 0 ? listed : usual) : undefined,
      }),
    );
  return (
    <>
      <Section title={t.columns} path="columns">
        <ColumnList path="columns" usual={usual} />
      </Section>
      <Section title={t.criteria} hint={t.criteriaHint} path="criteriaFields">
        <Checkbox label={t.sameAsColumns} checked={followsColumns} onChange={toggle} />
        {!followsColumns && <ColumnList path="criteriaFields" />}
      </Section>
      <Order />
    </>
  );
}
