import type { Comparison, Criterion, Scalar } from "../api/types";

/** Values that are ticked in a list. Null is one like any other. */
export interface Selection {
  values: Scalar[];
  isExcluded: boolean;
}

export const fieldIdsIn = (criterion: Criterion): string[] =>
  "anyOf" in criterion ? [...new Set(criterion.anyOf.flatMap(fieldIdsIn))] : [criterion.fieldId];

/** The field that a criterion is about, unless it mixes several. */
export function fieldIdOf(criterion: Criterion): string | undefined {
  const ids = fieldIdsIn(criterion);
  return ids.length === 1 ? ids[0] : undefined;
}

export const criteriaOn = (criteria: Criterion[], fieldId: string): Criterion[] =>
  criteria.filter((criterion) => fieldIdOf(criterion) === fieldId);

export const withoutField = (criteria: Criterion[], fieldId: string): Criterion[] =>
  criteria.filter((criterion) => fieldIdOf(criterion) !== fieldId);

export const replaceField = (criteria: Criterion[], fieldId: string, own: Criterion[]): Criterion[] => [
  ...withoutField(criteria, fieldId),
  ...own,
];

/** Matches every row. It lifts a dashboard filter's default. */
export const everything = (fieldId: string): Comparison => ({ fieldId, operator: "notIn", values: [] });

const spellings = new Map(
  (["notIn", "startsWith", "isNull", "isNotNull"] as const).map((name) => [name.toLowerCase(), name]),
);

/** The API takes an operator in any letter case. */
export function operatorOf({ operator }: Comparison): Comparison["operator"] {
  const lower = operator.toLowerCase() as Comparison["operator"];
  return spellings.get(lower) ?? lower;
}

/** Whether a relative range counts from the latest data, and not from the clock. */
export const countsFromData = ({ anchor }: Comparison): boolean => anchor?.toLowerCase() === "data";

export const isEverything = (criterion: Criterion): boolean =>
  !("anyOf" in criterion) && operatorOf(criterion) === "notIn" && !criterion.values?.length;

/** The API reads a value as its field's type, so `7` and `"7"` are the same. */
export const keyOf = (value: Scalar): string | null => (value === null ? null : String(value));

export const isAmong = (values: Scalar[], value: Scalar): boolean =>
  values.some((each) => keyOf(each) === keyOf(value));

export const distinct = (values: Scalar[]): Scalar[] => [
  ...new Map(values.map((value) => [keyOf(value), value])).values(),
];

function selectionOf(criterion: Criterion): Selection | undefined {
  if ("anyOf" in criterion) return merged(criterion.anyOf, false);
  const operator = operatorOf(criterion);
  const isExcluded = ["ne", "notIn", "isNotNull"].includes(operator);
  if (operator === "isNull" || operator === "isNotNull") return { values: [null], isExcluded };
  const isList = isExcluded || operator === "eq" || operator === "in";
  return isList ? { values: criterion.values ?? [], isExcluded } : undefined;
}

/** Inclusions make one list when they are joined by OR, and exclusions when they are joined by AND. */
function merged(criteria: Criterion[], isExcluded: boolean): Selection | undefined {
  const parts = criteria.map(selectionOf);
  if (parts.length <= 1) return parts[0];
  if (!parts.every((part) => part?.isExcluded === isExcluded)) return undefined;
  return { values: distinct(parts.flatMap((part) => part?.values ?? [])), isExcluded };
}

/** Undefined if the field has no criteria, or some that are no list of values. */
export const selectionIn = (criteria: Criterion[], fieldId: string): Selection | undefined =>
  merged(
    criteriaOn(criteria, fieldId).filter((criterion) => !isEverything(criterion)),
    true,
  );

/** With nothing ticked, there are no criteria. */
export function criteriaFor(fieldId: string, { values, isExcluded }: Selection): Criterion[] {
  const present = values.filter((value) => value !== null);
  const parts: Comparison[] = [];
  if (present.length > 0) parts.push({ fieldId, operator: isExcluded ? "notIn" : "in", values: present });
  if (present.length < values.length) parts.push({ fieldId, operator: isExcluded ? "isNotNull" : "isNull" });
  return isExcluded || parts.length < 2 ? parts : [{ anyOf: parts }];
}

/** The values that a field is narrowed to. Excluded ones are not among them. */
export function chosenValues(criteria: Criterion[], fieldId: string): Scalar[] {
  const selection = selectionIn(criteria, fieldId);
  return selection && !selection.isExcluded ? selection.values : [];
}

export const toggled = (values: Scalar[], value: Scalar): Scalar[] =>
  isAmong(values, value) ? values.filter((each) => keyOf(each) !== keyOf(value)) : [...values, value];

/** A list of exclusions stays one. Any other criterion on the field gives way to the value. */
export function toggleValue(criteria: Criterion[], fieldId: string, value: Scalar): Criterion[] {
  const { values = [], isExcluded = false } = selectionIn(criteria, fieldId) ?? {};
  return replaceField(
    criteria,
    fieldId,
    criteriaFor(fieldId, { values: toggled(values, value), isExcluded }),
  );
}
