import type { Dataset } from "../../code/datasets";
import { sqlOf } from "../../code/tokens";
import { isDated, isNumeric } from "../../values/types";
import { nameOfMeasure, writeMeasure, type Recipe } from "./measures";
import { freeName, itemsOf, withKeys, withList, writeOrder, type FormKind, type Keys } from "./nodes";
import { dimensionsOf, named, referenceTo, scopeOf, type Scope, type Target } from "./scope";
import { fromNode, takenAliases } from "./sources";
import { looksLikeId } from "./suggestions";

/** A model's dimensions and measures share one set of names. */
export const takenNames = (document: Keys, scope: Scope): string[] =>
  [...dimensionsOf(document, scope), ...scope.computed, ...scope.measures].map(({ name }) => name);

/** A dimension takes its field's bare name, so the second `Region` needs one of its own. */
export function dimensionNode(document: Keys, scope: Scope, field: Target): unknown {
  const taken = takenNames(document, scope);
  if (freeName(field.name, taken) === field.name) return referenceTo(field);
  const name = freeName(`${field.alias}_${field.name}`, taken);
  return { name, label: `${field.label} (${field.alias})`, sql: sqlOf(field) };
}

// Only with a whole year first. By itself, `strptime` would take 250131 for a day in the year 2501.
const dateSpellings = String.raw`^(\d{4})(?:(\d\d)(\d\d)|[-/](\d\d?)[-/](\d\d?))$`;

/** Any other text but a blank fails, with an error that quotes it. */
export function dateNode(document: Keys, scope: Scope, field: Target, label: string) {
  const taken = [...takenNames(document, scope), ...scope.fields.map(({ name }) => name)];
  const text = `nullif(trim(${sqlOf(field)}${field.type === "string" ? "" : "::varchar"}), '')`;
  const sql = String.raw`strptime(regexp_replace(${text}, '${dateSpellings}', '\1|\2\4|\3\5'), '%Y|%m|%d')::date`;
  return { name: freeName(`${field.name}_date`, taken), label, sql };
}

export function withMeasure(document: Keys, scope: Scope, recipe: Recipe, label: string): Keys {
  const name = freeName(nameOfMeasure(recipe), takenNames(document, scope));
  return withList(document, "measures", [
    ...itemsOf(document, "measures"),
    { name, label, sql: writeMeasure(recipe) },
  ]);
}

const most = { columns: 20, dimensions: 12, sums: 4 };

/** A document that works as it is. */
export function firstDocument(kind: FormKind, dataset: Dataset, labelOf: (recipe: Recipe) => string): Keys {
  const start = { from: fromNode(dataset.name, freeName(dataset.name, takenAliases([]))) };
  const scopeIn = (document: Keys) => scopeOf(document, () => dataset);
  const { fields } = scopeIn(start);
  const open = fields.filter((_, place) => !dataset.fields?.[place]?.masked);
  const dated = open.filter(({ type }) => isDated(type));
  const time = named(dated, dataset.time ?? "") ?? dated[0];
  if (kind === "report") {
    return withKeys(start, {
      columns: fields.slice(0, most.columns).map(referenceTo),
      orderBy: time && [writeOrder({ reference: referenceTo(time), isDescending: true })],
    });
  }
  const telling = open.filter(({ name }) => !looksLikeId(name) && dataset.key.join() !== name);
  const categories = telling.filter(({ type }) => type === "string" || type === "boolean");
  const amounts = telling.filter(({ type }) => isNumeric(type));
  const fractional = amounts.filter(({ type }) => type !== "integer");
  const recipes: Recipe[] = [
    { way: "rows", filter: "" },
    ...(fractional.length > 0 ? fractional : amounts)
      .slice(0, most.sums)
      .map((field) => ({ way: "sum" as const, field, filter: "" })),
  ];
  const dimensions = [...(time ? [time] : []), ...categories].slice(0, most.dimensions).map(referenceTo);
  return recipes.reduce(
    (document, recipe) => withMeasure(document, scopeIn(document), recipe, labelOf(recipe)),
    withList(withKeys(start, { time: time?.name }), "dimensions", dimensions),
  );
}
