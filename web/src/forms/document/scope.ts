import type { FieldType } from "../../api/types";
import type { Dataset } from "../../code/datasets";
import { mentionsIn, sameName, type Name } from "../../code/tokens";
import { itemsOf, readColumn, scansOf, type Column, type Keys, type Scan } from "./nodes";

export interface Source extends Scan {
  /** Missing while it loads, and if the user may not use it. */
  described?: Dataset;
}

/** A field; or, with no alias and no type, what the document computes. */
export interface Target extends Name {
  label: string;
  type?: FieldType;
}

export type FieldTarget = Required<Target>;

/** Everything that a document's names may mean. */
export interface Scope {
  sources: Source[];
  fields: FieldTarget[];
  computed: Target[];
  measures: Target[];
}

export const columnKeys = ["columns", "criteriaFields", "dimensions", "detail"];

export const fieldsOf = ({ alias, described }: Source): FieldTarget[] =>
  (described?.fields ?? []).map(({ fieldName, displayName, type }) => ({
    alias,
    name: fieldName,
    label: displayName,
    type,
  }));

const targetOf = ({ name, label }: Column): Target => ({ name, label: label || name });

export function scopeOf(document: Keys, describe: (dataset: string) => Dataset | undefined): Scope {
  const sources = scansOf(document).map((scan) => ({ ...scan, described: describe(scan.dataset) }));
  const columns = columnKeys.flatMap((key) => itemsOf(document, key)).map(readColumn);
  return {
    sources,
    fields: sources.flatMap(fieldsOf),
    computed: columns.filter(({ sql }) => sql !== undefined).map(targetOf),
    measures: itemsOf(document, "measures").map(readColumn).map(targetOf),
  };
}

/** How a list of columns names it: unlike SQL, with no quotes. */
export const referenceTo = ({ alias, name }: Name): string =>
  alias === undefined ? name : `${alias}.${name}`;

export const isSame = (one: Name | undefined, other: Name | undefined): boolean =>
  one !== undefined &&
  other !== undefined &&
  sameName(one.name, other.name) &&
  sameName(one.alias ?? "", other.alias ?? "");

export const named = <T extends Name>(targets: T[], name: string): T | undefined =>
  targets.find((target) => sameName(target.name, name));

/** Nothing, if the name is unknown or ambiguous. */
export function findField(scope: Scope, { alias, name }: Name): FieldTarget | undefined {
  const found = scope.fields.filter(
    (field) => sameName(field.name, name) && (alias === undefined || sameName(field.alias, alias)),
  );
  return found.length === 1 ? found[0] : undefined;
}

/** What a name in SQL means. After a known alias it is that dataset's, even if the field is unknown. */
export function resolveName(scope: Scope, { alias, name }: Name): Target | undefined {
  const field = findField(scope, { alias, name });
  if (field || alias === undefined) return field ?? named(scope.computed, name);
  const isKnown = scope.sources.some((source) => sameName(source.alias, alias));
  return isKnown ? { alias, name, label: name } : undefined;
}

/** What an item of a list means. */
export function resolveReference(scope: Scope, reference: string): Target | undefined {
  const source = scope.sources.find(({ alias }) =>
    sameName(reference.slice(0, alias.length + 1), `${alias}.`),
  );
  const qualified = source && { alias: source.alias, name: reference.slice(source.alias.length + 1) };
  return named(scope.computed, reference) ?? resolveName(scope, qualified ?? { name: reference });
}

/** The field, if the SQL is that and nothing else. */
export function fieldIn(scope: Scope, sql: string): FieldTarget | undefined {
  const [only] = mentionsIn(sql.trim());
  return only?.from === 0 && only.to === sql.trim().length ? findField(scope, only) : undefined;
}

/** Each under its name as a dimension, and its own label. */
export function dimensionsOf(document: Keys, scope: Scope): Target[] {
  return itemsOf(document, "dimensions")
    .map(readColumn)
    .map((column) => {
      const target = resolveReference(scope, column.name) ?? targetOf(column);
      const type = column.sql === undefined ? target.type : fieldIn(scope, column.sql)?.type;
      return { ...target, type, label: column.label || target.label };
    });
}
