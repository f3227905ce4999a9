import { flagOf, isMap, keysOf, listOf, textOf } from "../../drafts/documents";

// The form edits the document itself, as loosely as the server reads it. So what it does not know, it cannot lose.

export type Keys = Record<string, unknown>;
export type FormKind = "report" | "model";

const usualOrder =
  `kind name field dataset as type label from joins where time dimensions measures detail columns
  criteriaFields orderBy condition sql last format accelerate access`.split(/\s+/);

/** `undefined` removes a key. A new one goes where a person would write it, and the others stay in place. */
export function withKeys(node: unknown, changes: Keys): Keys {
  const entries = Object.entries(keysOf(node));
  for (const [key, value] of Object.entries(changes)) {
    const present = entries.find(([other]) => other === key);
    const later = entries.findIndex(([other]) => usualOrder.indexOf(other) > usualOrder.indexOf(key));
    if (present) present[1] = value;
    else entries.splice(later < 0 ? entries.length : later, 0, [key, value]);
  }
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** An empty `criteriaFields` or `detail` must not turn into the default, which offers more. */
export function withList(document: Keys, key: string, items: unknown[]): Keys {
  const empty = { criteriaFields: [], detail: "false" }[key];
  return withKeys(document, { [key]: items.length > 0 ? items : empty });
}

export const withItem = (document: Keys, key: string, place: number, item: unknown): Keys =>
  withList(document, key, listOf(document[key]).with(place, item));

/** A model's `detail` may be a flag instead. */
export const itemsOf = (document: Keys, key: string): unknown[] =>
  key === "detail" && flagOf(document.detail) !== undefined ? [] : listOf(document[key]);

export interface Scan {
  dataset: string;
  alias: string;
}

export function readScan(node: unknown): Scan {
  const dataset = textOf(isMap(node) ? node.dataset : node);
  return { dataset, alias: textOf(keysOf(node).as) || dataset };
}

/** `from`, then the joins. */
export const scansOf = (document: Keys): Scan[] => [document.from, ...listOf(document.joins)].map(readScan);

/** Also a dimension or a measure. Without `sql`, `name` refers to something else. */
export interface Column {
  name: string;
  sql?: string;
  label: string;
}

export function readColumn(node: unknown): Column {
  if (!isMap(node)) return { name: textOf(node), label: "" };
  const label = textOf(node.label);
  return "sql" in node || ("name" in node && !("field" in node))
    ? { name: textOf(node.name), sql: textOf(node.sql), label }
    : { name: textOf(node.field), label };
}

/** A field with no label is written as its name alone. */
export function withLabel(node: unknown, label: string): unknown {
  const changed = withKeys(isMap(node) ? node : { field: node }, { label: label || undefined });
  return Object.keys(changed).join() === "field" ? changed.field : changed;
}

export interface OrderKey {
  reference: string;
  isDescending: boolean;
}

export function readOrder(node: unknown): OrderKey {
  const [, reference = "", direction = ""] = /^(.*?)(?:\s+(asc|desc))?$/is.exec(textOf(node).trim()) ?? [];
  return { reference, isDescending: direction.toLowerCase() === "desc" };
}

export function writeOrder({ reference, isDescending }: OrderKey): string {
  if (isDescending) return `${reference} desc`;
  return /\s(asc|desc)$/i.test(reference) ? `${reference} asc` : reference;
}

/** The name itself if it is free, or else the first of `name_2`, `name_3`… that is. */
export function freeName(name: string, taken: string[]): string {
  const lower = new Set(taken.map((each) => each.toLowerCase()));
  let free = name;
  for (let number = 2; lower.has(free.toLowerCase()); number++) free = `${name}_${number}`;
  return free;
}
