import type { Comparison, Criterion, Field, FieldType, Scalar } from "../api/types";
import { common } from "../i18n/common";
import type { Language } from "../i18n/language";
import { formatNumber } from "../values/numbers";
import { isDated } from "../values/types";
import { phrases } from "./messages";
import { parseRange } from "./ranges";
import {
  countsFromData,
  fieldIdOf,
  isEverything,
  operatorOf,
  selectionIn,
  type Selection,
} from "./selection";

const namedValues = 3;
const signs = { lt: "<", lte: "≤", gt: ">", gte: "≥" };

export const isTemporal = (type: FieldType): boolean => type === "time" || isDated(type);

/** With every digit that is compared, whatever the field's format. */
export function describeValue(value: Scalar, type: FieldType, language: Language): string {
  if (value === null) return common[language].noValue;
  const text = String(value);
  if (text.trim() === "") return phrases[language].quoted(text);
  if (type === "boolean" && /^(true|false)$/i.test(text))
    return common[language][/t/i.test(text) ? "yes" : "no"];
  if (isDated(type)) return text.replace("T", " ");
  const isAmount = (type === "decimal" || type === "double") && /^-?\d+(\.\d{1,100})?$/.test(text);
  return isAmount ? formatNumber(text, language) : text;
}

/** The range alone, as a preset's button names it. */
export function nameRange(text: string, isByData: boolean, language: Language): string {
  const t = phrases[language];
  const range = parseRange(text);
  if (!range) return text;
  if (isByData && range.grain === "day" && range.count === 1) {
    return range.form === "previous" ? t.dayBeforeLatest : t.latestDay;
  }
  return t.ranges[range.form](range.grain, range.count);
}

function describeRange(comparison: Comparison, language: Language): string {
  const text = String(comparison.values?.[0]);
  const isByData = countsFromData(comparison);
  const name = nameRange(text, isByData, language);
  const needsAnchor = isByData && name === nameRange(text, false, language);
  return needsAnchor ? phrases[language].byData(name) : name;
}

function describeSelection({ values, isExcluded }: Selection, type: FieldType, language: Language): string {
  const t = phrases[language];
  if (values.length === 0) return isExcluded ? t.all : t.nothing;
  if (isExcluded && values.length === 1 && values[0] === null) return t.hasValue;
  const named = values.slice(0, namedValues).map((value) => describeValue(value, type, language));
  const counts = { more: values.length - named.length, total: values.length };
  const list = counts.more > 0 ? t.andMore(named.join(t.comma), counts) : named.join(t.comma);
  return isExcluded ? t.not(list) : list;
}

function describeComparison(comparison: Comparison, type: FieldType, language: Language): string {
  const t = phrases[language];
  const [first = null, second = null] = comparison.values ?? [];
  const shown = (value: Scalar) => describeValue(value, type, language);
  const bound = (operator: keyof typeof signs, value: Scalar) =>
    isTemporal(type) ? t.inTime[operator](shown(value)) : `${signs[operator]} ${shown(value)}`;
  const operator = operatorOf(comparison);
  switch (operator) {
    case "within":
      return describeRange(comparison, language);
    case "contains":
    case "startsWith":
      return t[operator](t.quoted(String(first)));
    case "lt":
    case "lte":
    case "gt":
    case "gte":
      return bound(operator, first);
    case "between":
      if (first === null) return second === null ? t.hasValue : bound("lte", second);
      if (second === null) return bound("gte", first);
      return first === second ? shown(first) : t.between(shown(first), shown(second));
    default:
      return operator;
  }
}

/** What a field's own criteria say, without its name. */
export function describeCriteria(
  criteria: Criterion[],
  field: Pick<Field, "fieldId" | "type">,
  language: Language,
): string {
  const t = phrases[language];
  const binding = criteria.filter((criterion) => !isEverything(criterion));
  const selection = selectionIn(binding, field.fieldId);
  if (selection) return describeSelection(selection, field.type, language);
  const [only] = binding;
  if (only === undefined) return t.all;
  const describe = (part: Criterion) => describeCriteria([part], field, language);
  if (binding.length > 1) {
    return binding
      .map((part) => ("anyOf" in part ? t.bracketed(describe(part)) : describe(part)))
      .join(t.and);
  }
  if ("anyOf" in only) return only.anyOf.map(describe).join(t.or) || t.nothing;
  return describeComparison(only, field.type, language);
}

/** Stands in for a field that a criterion names but the page does not offer, as in an old link. */
export const fieldAmong = (
  fields: Field[],
  fieldId: string,
): Pick<Field, "fieldId" | "type" | "displayName"> =>
  fields.find((field) => field.fieldId === fieldId) ?? { fieldId, displayName: fieldId, type: "string" };

/** Any criterion, with the names of its fields. */
export function describeCriterion(criterion: Criterion, fields: Field[], language: Language): string {
  const t = phrases[language];
  const fieldId = fieldIdOf(criterion);
  if (fieldId !== undefined) {
    const field = fieldAmong(fields, fieldId);
    return t.labelled(field.displayName, describeCriteria([criterion], field, language));
  }
  const parts = "anyOf" in criterion ? criterion.anyOf : [];
  return parts.map((part) => describeCriterion(part, fields, language)).join(t.or) || t.nothing;
}
