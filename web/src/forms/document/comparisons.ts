import type { FieldType } from "../../api/types";
import { isOneOf, mentionsIn, quoteText, sameSql, sqlOf, tokensOf, type Name } from "../../code/tokens";
import { parseNumber } from "../../filters/typed";
import { isDated, isNumeric } from "../../values/types";
import { findField, type FieldTarget, type Scope } from "./scope";

interface Rule {
  takes: "none" | "one" | "two" | "list" | "days";
  fits: (type: FieldType) => boolean;
  sql: (field: string, values: string[]) => string;
}

const isText = (type: FieldType) => type === "string";
const isListable = (type: FieldType) => isText(type) || isNumeric(type);
const isOrdered = (type: FieldType) => isListable(type) || isDated(type) || type === "time";
const isComparable = (type: FieldType) => isOrdered(type) || type === "boolean";
const infix = (symbol: string, fits = isOrdered): Rule => ({
  takes: "one",
  fits,
  sql: (field, [value]) => `${field} ${symbol} ${value}`,
});
const ignoringCase = (call: string): Rule => ({
  takes: "one",
  fits: isText,
  sql: (field, [value]) => `${call}(lower(${field}), lower(${value}))`,
});

// Each means what the criterion of its name does: `ne` and `notIn` keep the rows that have no value.
export const rules = {
  eq: infix("=", isComparable),
  ne: infix("is distinct from", isComparable),
  differs: infix("<>", isComparable),
  in: { takes: "list", fits: isListable, sql: (field, values) => `${field} in (${values.join(", ")})` },
  notIn: {
    takes: "list",
    fits: isListable,
    sql: (field, values) => `coalesce(${field} not in (${values.join(", ")}), true)`,
  },
  contains: ignoringCase("contains"),
  startsWith: ignoringCase("starts_with"),
  gt: infix(">"),
  gte: infix(">="),
  lt: infix("<"),
  lte: infix("<="),
  between: {
    takes: "two",
    fits: isOrdered,
    sql: (field, [low, high]) => `${field} between ${low} and ${high}`,
  },
  since: { takes: "days", fits: isDated, sql: (field, [days]) => `${field} >= current_date - ${days}` },
  isNull: { takes: "none", fits: () => true, sql: (field) => `${field} is null` },
  isNotNull: { takes: "none", fits: () => true, sql: (field) => `${field} is not null` },
} satisfies Record<string, Rule>;

export type Operator = keyof typeof rules;

export const operatorsFor = (type: FieldType): Operator[] =>
  (Object.keys(rules) as Operator[]).filter((operator) => rules[operator].fits(type));

export interface Comparison {
  field: FieldTarget;
  operator: Operator;
  values: string[];
}

/** A timestamp is compared by its day, so that a range includes the whole of its last one. */
export function valueTypeOf({ field, operator }: Comparison): FieldType {
  if (rules[operator].takes === "days") return "integer";
  return isDated(field.type) ? "date" : field.type;
}

function literalOf(value: string, type: FieldType): string {
  // What is no number is kept in a form that fails, so that it cannot be published as no condition at all.
  if (isNumeric(type)) return parseNumber(value) ?? `${quoteText(value)}::double`;
  if (type === "boolean") return String(value === "true");
  return type === "date" || type === "time" ? `${type} ${quoteText(value)}` : quoteText(value);
}

/** Empty while a value is missing. */
export function writeComparison(comparison: Comparison, written: Name = comparison.field): string {
  const { takes, sql } = rules[comparison.operator];
  const needed = { none: 0, one: 1, days: 1, two: 2, list: 1 }[takes];
  const values = (takes === "list" ? comparison.values : comparison.values.slice(0, needed)).filter(Boolean);
  if (values.length < needed) return "";
  const cast = needed > 0 && comparison.field.type.startsWith("timestamp") ? "::date" : "";
  const literals = values.map((value) => literalOf(value, valueTypeOf(comparison)));
  return sql(sqlOf(written) + cast, literals);
}

function valuesIn(sql: string, type: FieldType): string[] {
  return tokensOf(sql).flatMap((token, place, all) => {
    const isNegative = isOneOf(all[place - 1], "-") && isNumeric(type);
    if (token.kind === "number") return isNegative ? `-${token.value}` : token.value;
    if (type === "boolean" && isOneOf(token, "true", "false")) return token.value.toLowerCase();
    return token.kind === "text" ? token.value : [];
  });
}

const fitsInput: Partial<Record<FieldType, RegExp>> = {
  date: /^\d{4}-\d\d-\d\d$/,
  time: /^\d\d:\d\d(:\d\d)?$/,
};

/** Only SQL that the form would itself write is taken apart, so that showing it there cannot misstate it. */
export function readComparison(sql: string, scope: Scope): Comparison | undefined {
  const [mention] = mentionsIn(sql);
  const field = mention && findField(scope, mention);
  if (!field) return undefined;
  const values = valuesIn(sql, field.type);
  return operatorsFor(field.type)
    .map((operator) => ({ field, operator, values }))
    .filter((each) => values.every((value) => (fitsInput[valueTypeOf(each)] ?? /^.+$/).test(value)))
    .find((each) => sameSql(writeComparison(each, mention), sql));
}

/** A field of a joined dataset, and the earlier one that it must equal. */
export interface Pair {
  own?: FieldTarget;
  other?: FieldTarget;
}

export const writePair = ({ own, other }: Pair): string =>
  own && other ? `${sqlOf(own)} = ${sqlOf(other)}` : "";

export function readPair(sql: string, scope: Scope, alias: string): Pair | undefined {
  const mentions = mentionsIn(sql);
  if (mentions.length !== 2 || !sameSql(mentions.map(sqlOf).join(" = "), sql)) return undefined;
  const fields = mentions.map((mention) => findField(scope, mention));
  const own = fields.find((field) => field?.alias === alias);
  const other = fields.find((field) => field && field.alias !== alias);
  return own && other && { own, other };
}
