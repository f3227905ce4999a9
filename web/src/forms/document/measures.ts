import type { FieldType } from "../../api/types";
import { isOneOf, mentionsIn, quoteName, sameSql, sqlOf, tokensOf, type Name } from "../../code/tokens";
import { isDated, isNumeric } from "../../values/types";
import { findField, named, type FieldTarget, type Scope } from "./scope";
import { closed } from "./terms";

const isRanked = (type: FieldType) => isNumeric(type) || isDated(type);

export const aggregates = {
  sum: { opening: "sum(", fits: isNumeric },
  avg: { opening: "avg(", fits: isNumeric },
  distinct: { opening: "count(distinct ", fits: () => true },
  count: { opening: "count(", fits: () => true },
  min: { opening: "min(", fits: isRanked },
  max: { opening: "max(", fits: isRanked },
} satisfies Record<string, { opening: string; fits: (type: FieldType) => boolean }>;

export type Aggregate = keyof typeof aggregates;
export const aggregateNames = Object.keys(aggregates) as Aggregate[];
export const signs = ["/", "-", "+", "*"] as const;

export type Recipe =
  | { way: "rows"; filter: string }
  | { way: Aggregate; field: FieldTarget; filter: string }
  | { way: "formula"; left: string; sign: (typeof signs)[number]; right: string };

export function writeMeasure(recipe: Recipe, written?: Name): string {
  if (recipe.way === "formula") return `${quoteName(recipe.left)} ${recipe.sign} ${quoteName(recipe.right)}`;
  const call =
    recipe.way === "rows"
      ? "count(*)"
      : `${aggregates[recipe.way].opening}${sqlOf(written ?? recipe.field)})`;
  return recipe.filter ? `${call} filter (where ${closed(recipe.filter)})` : call;
}

/** The condition of the first `filter (where …)`. */
function filterIn(sql: string): string {
  const tokens = tokensOf(sql);
  const start = tokens.findIndex(
    (token, place) => isOneOf(token, "where") && isOneOf(tokens[place - 1], "("),
  );
  let depth = 1;
  const end = tokens
    .slice(start)
    .find((token) => (depth += Number(isOneOf(token, "(")) - Number(isOneOf(token, ")"))) === 0);
  return start >= 0 && end ? sql.slice(tokens[start]!.to, end.from).trim() : "";
}

/** As with conditions, only SQL that the form would itself write is taken apart. */
export function readMeasure(sql: string, scope: Scope): Recipe | undefined {
  const [first, second] = mentionsIn(sql);
  const filter = filterIn(sql);
  const field = first && findField(scope, first);
  const [left, right] = [first, second].map((each) => each && named(scope.measures, each.name)?.name);
  const recipes: Recipe[] = [
    { way: "rows", filter },
    ...(field
      ? aggregateNames
          .filter((way) => aggregates[way].fits(field.type))
          .map((way) => ({ way, field, filter }))
      : []),
    ...(left && right ? signs.map((sign) => ({ way: "formula" as const, left, sign, right })) : []),
  ];
  return recipes.find((recipe) => sameSql(writeMeasure(recipe, first), sql));
}

/** A name that needs no quotes. */
export function nameOfMeasure(recipe: Recipe): string {
  if (recipe.way === "rows") return "row_count";
  if (recipe.way === "formula") return "formula";
  return `${recipe.way}_${recipe.field.name.replace(/[^\p{L}\p{N}]+/gu, "_")}`;
}

export function firstFormula(measures: Name[]): Recipe | undefined {
  const [left, right] = [measures.at(-1), measures[0]];
  return left && right && { way: "formula", left: left.name, sign: "/", right: right.name };
}

/** The nearest recipe of another way, if the model has what that needs. */
export function recipeFor(way: Recipe["way"], old: Recipe | undefined, scope: Scope): Recipe | undefined {
  if (way === "formula") return firstFormula(scope.measures);
  const filter = old && "filter" in old ? old.filter : "";
  if (way === "rows") return { way, filter };
  const fields = old && "field" in old ? [old.field, ...scope.fields] : scope.fields;
  const field = fields.find(({ type }) => aggregates[way].fits(type));
  return field && { way, field, filter };
}
