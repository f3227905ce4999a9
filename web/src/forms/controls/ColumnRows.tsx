import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { TypeIcon } from "../../code/TypeIcon";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { readColumn, withLabel, withList } from "../document/nodes";
import type { Section } from "../document/references";
import { removal } from "../document/removal";
import { resolveReference } from "../document/scope";
import { useEditing } from "../editing";
import styles from "../forms.module.css";
import { messages } from "../messages";
import { ItemList, moved, type Item } from "./ItemList";

interface Props {
  path: Section;
  /** The document's, or else those that it has by default. */
  nodes: unknown[];
  mayBeEmpty?: boolean;
  /** The place of the one whose definition is shown. */
  open: number | undefined;
  onOpen: (place: number | undefined) => void;
  definitionOf: (place: number) => ReactNode;
}

/** Columns, dimensions or measures: each has a label, and one that is computed opens to its definition. */
export function ColumnRows({ path, nodes, mayBeEmpty = true, open, onOpen, definitionOf }: Props) {
  const t = useMessages(messages);
  const { document, scope, change, remove } = useEditing();
  const itemOf = (node: unknown, place: number): Item => {
    const { name, sql, label } = readColumn(node);
    const target = sql === undefined ? resolveReference(scope, name) : undefined;
    const isOpen = sql !== undefined && place === open;
    const relabel = (next: string) =>
      change(withList(document, path, nodes.with(place, withLabel(node, next))), `${path}[${place}].label`);
    const onRemove = () => {
      onOpen(undefined);
      remove(removal(withList(document, path, nodes), scope, { key: path, place }));
    };
    return {
      name,
      summary: (
        <>
          {sql === undefined ? (
            <span className={styles.icon}>{target && <TypeIcon type={target.type} />}</span>
          ) : (
            <Button
              small
              variant="quiet"
              icon={isOpen ? ChevronDown : ChevronRight}
              label={t.define(name)}
              aria-expanded={isOpen}
              onClick={() => onOpen(isOpen ? undefined : place)}
            />
          )}
          <input
            className={styles.label}
            aria-label={t.labelOf(name)}
            placeholder={target?.label ?? name}
            value={label}
            onChange={(event) => relabel(event.target.value)}
          />
          <code title={sql ?? name}>{sql ?? name}</code>
        </>
      ),
      details: isOpen && definitionOf(place),
      onRemove: mayBeEmpty || nodes.length > 1 ? onRemove : undefined,
    };
  };
  const onMove = (from: number, to: number) => {
    onOpen(undefined);
    change(withList(document, path, moved(nodes, from, to)));
  };
  return <ItemList path={path} items={nodes.map(itemOf)} onMove={onMove} />;
}
