import { mentionsIn, sqlOf, type Name } from "../../code/tokens";
import { aggregateFunctions } from "../../code/words";
import { isMap, keysOf } from "../../drafts/documents";
import { readOrder, writeOrder, type Keys } from "./nodes";
import {
  columnKeys,
  dimensionsOf,
  isSame,
  named,
  referenceTo,
  resolveName,
  resolveReference,
  type Scope,
  type Target,
} from "./scope";

/** Gives another name for a target, or nothing to leave it as it is written. */
type Respell = (target: Target, isBare: boolean, isInSql?: boolean) => Name | undefined;

const aggregating = new Set([...aggregateFunctions, "filter"]);

/** A copy in which these keys, where it has them, have been passed through their functions. */
function mapKeys(node: unknown, changes: Record<string, (value: unknown) => unknown>): unknown {
  if (!isMap(node)) return node;
  const changed = ([key, value]: [string, unknown]) => [
    key,
    Object.hasOwn(changes, key) ? changes[key]!(value) : value,
  ];
  return Object.fromEntries(Object.entries(node).map(changed));
}

const onText = (change: (text: string) => string) => (node: unknown) =>
  typeof node === "string" ? change(node) : node;
const onItems = (change: (item: unknown) => unknown) => (node: unknown) =>
  Array.isArray(node) ? node.map((item) => change(item)) : change(node);

/** For each key of a document, a function that respells the names in its value, or in one of its items. */
function respellers(document: Keys, scope: Scope, respell: Respell) {
  const dimensions = dimensionsOf(document, scope);
  const sql = (measures: Target[] = []) =>
    onText((text) =>
      mentionsIn(text).reduceRight((done, mention) => {
        const isBare = mention.alias === undefined;
        const mayBeMeasure = isBare && !mention.calls.some((call) => aggregating.has(call));
        const target =
          (mayBeMeasure ? named(measures, mention.name) : undefined) ?? resolveName(scope, mention);
        const next = target && respell(target, isBare, true);
        return next ? done.slice(0, mention.from) + sqlOf(next) + done.slice(mention.to) : done;
      }, text),
    );
  const reference = (text: string, first: Target[] = []) => {
    const target = named(first, text) ?? resolveReference(scope, text);
    const next = target && respell(target, text.length === target.name.length);
    return next ? referenceTo(next) : text;
  };
  const dimension = onText((text) => reference(text, dimensions));
  const column = (field: (node: unknown) => unknown) => (item: unknown) =>
    isMap(item) ? mapKeys(item, { field, sql: sql() }) : field(item);
  const order = onText((text) => {
    const key = readOrder(text);
    const next = reference(key.reference);
    return next === key.reference ? text : writeOrder({ ...key, reference: next });
  });
  const rule = (item: unknown) =>
    mapKeys(item, { field: onText(reference), mask: (mask) => mapKeys(mask, { sql: sql() }) });
  return {
    joins: onItems((join) => mapKeys(join, { condition: sql() })),
    where: sql(),
    columns: onItems(column(onText(reference))),
    criteriaFields: onItems(column(onText(reference))),
    dimensions: onItems(column(onText(reference))),
    detail: onItems(column(dimension)),
    orderBy: onItems(order),
    time: dimension,
    measures: onItems((measure) => mapKeys(measure, { sql: sql(scope.measures), last: dimension })),
    access: (access: unknown) => mapKeys(access, { rows: sql(), columns: onItems(rule) }),
  };
}

export type Section = keyof ReturnType<typeof respellers>;

export const respelled = (document: Keys, scope: Scope, respell: Respell): Keys =>
  keysOf(mapKeys(document, respellers(document, scope, respell)));

/** Gives a function that lists what an item under some key of this document names. */
export function usesIn(document: Keys, scope: Scope): (key: Section, item: unknown) => Target[] {
  const found: Target[] = [];
  const visitors = respellers(document, scope, (target) => void found.push(target));
  return (key, item) => {
    visitors[key](item);
    return found.splice(0);
  };
}

/** Renames a computed column or a measure, and every use of it. */
export function withName(document: Keys, scope: Scope, old: string, name: string): Keys {
  const done = respelled(document, scope, (target) => (isSame(target, { name: old }) ? { name } : undefined));
  const rename = onItems((item) => mapKeys(item, { name: onText((own) => (own === old ? name : own)) }));
  return keysOf(mapKeys(done, Object.fromEntries(listKeys.map((key) => [key, rename]))));
}

export const listKeys = [...columnKeys, "measures", "orderBy"] as Section[];
