import { Calendar, SquareFunction } from "lucide-react";
import { useState } from "react";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Row } from "../../ui/Page";
import { dateNode, dimensionNode, takenNames } from "../document/defaults";
import { freeName, itemsOf, readColumn, withItem, withKeys, withList } from "../document/nodes";
import { withName, type Section } from "../document/references";
import { removal } from "../document/removal";
import {
  dimensionsOf,
  fieldIn,
  isSame,
  named,
  referenceTo,
  resolveReference,
  type Target,
} from "../document/scope";
import { useEditing, useProblem } from "../editing";
import { messages } from "../messages";
import { targetChoice } from "./choices";
import { ColumnRows } from "./ColumnRows";
import { Expression, NameInput } from "./inputs";
import { AddPicker } from "./Picker";

function Computed({ path, place }: { path: Section; place: number }) {
  const t = useMessages(messages);
  const { document, scope, change } = useEditing();
  const node = itemsOf(document, path)[place];
  const { name, sql = "" } = readColumn(node);
  const sqlPath = `${path}[${place}].sql`;
  const earlier = scope.computed.slice(0, scope.computed.indexOf(named(scope.computed, name)!));
  return (
    <>
      <Expression
        label={t.expression}
        autoFocus={!sql}
        scope={{ ...scope, computed: earlier }}
        value={sql}
        problem={useProblem(sqlPath)}
        onChange={(next) => change(withItem(document, path, place, withKeys(node, { sql: next })), sqlPath)}
      />
      <NameInput
        label={t.name}
        value={name}
        // In SQL a field comes before a computed column of its name, and would take over its uses.
        taken={[...takenNames(document, scope), ...scope.fields.map((field) => field.name)]}
        onRename={(next) => change(withName(document, scope, name, next))}
      />
    </>
  );
}

interface Props {
  path: "columns" | "dimensions" | "criteriaFields" | "detail";
  /** Shown while the document lists none. */
  usual?: unknown[];
}

export function ColumnList({ path, usual }: Props) {
  const t = useMessages(messages);
  const { document, scope, change, remove } = useEditing();
  const [open, setOpen] = useState<number>();
  const listed = itemsOf(document, path);
  const nodes = listed.length > 0 ? listed : (usual ?? []);
  const isFirstList = path === "columns" || path === "dimensions";
  const add = (node: unknown) => change(withList(document, path, [...nodes, node]));
  const choices = () => {
    const chosen = nodes
      .map(readColumn)
      .map(({ name, sql = "" }) => fieldIn(scope, sql) ?? resolveReference(scope, name));
    const toggle = (target: Target, place: number) => {
      if (place < 0)
        add(path === "dimensions" ? dimensionNode(document, scope, target) : referenceTo(target));
      else if (!usual || nodes.length > 1)
        remove(removal(withList(document, path, nodes), scope, { key: path, place }));
    };
    return [...(isFirstList ? [] : scope.computed), ...scope.fields].map((target) => {
      const place = chosen.findIndex((other) => isSame(other, target));
      return { ...targetChoice(target, () => toggle(target, place)), isChosen: place >= 0 };
    });
  };
  const addComputed = () => {
    add({ name: freeName("computed", takenNames(document, scope)), sql: "" });
    setOpen(nodes.length);
  };
  const addDate = (field: Target) => {
    const node = dateNode(document, scope, field, t.asDate(field.label));
    const hasTime =
      document.time ?? named(dimensionsOf(document, scope), scope.sources[0]?.described?.time ?? "");
    const done = withList(document, path, [...nodes, node]);
    change(path === "dimensions" && !hasTime ? withKeys(done, { time: node.name }) : done);
  };
  const dateChoices = () =>
    scope.fields
      .filter(({ type }) => type === "string" || type === "integer")
      .map((field) => targetChoice(field, () => addDate(field)));
  return (
    <>
      {/* Above the list, so that the open picker stays still while the list grows. */}
      <Row>
        <AddPicker label={t.chooseFields} choices={choices} />
        <Button small variant="quiet" icon={SquareFunction} onClick={addComputed}>
          {t.addComputed}
        </Button>
        <AddPicker label={t.addDate} variant="quiet" icon={Calendar} choices={dateChoices} />
      </Row>
      <ColumnRows
        path={path}
        nodes={nodes}
        mayBeEmpty={!usual}
        open={open}
        onOpen={setOpen}
        definitionOf={(place) => <Computed path={path} place={place} />}
      />
    </>
  );
}
