import type { DimensionChoice, Grain, MeasureChoice } from "../api/types";

export type Dimension = Exclude<DimensionChoice, string>;
export type Measure = Exclude<MeasureChoice, string>;

const keywords = ["grain", "toDate", "change"];

/** A document may have a bare name, a key with no value, or a keyword in any letter case. */
function longFormOf<Choice extends { name: string }>(choice: Choice | string): Choice {
  const given = Object.entries<unknown>(typeof choice === "string" ? { name: choice } : choice);
  const entries = given
    .filter(([, value]) => value !== null)
    .map(([key, value]) => [
      key,
      keywords.includes(key) && typeof value === "string" ? value.toLowerCase() : value,
    ]);
  return Object.fromEntries(entries) as Choice;
}

export const dimensionOf = longFormOf<Dimension>;
export const measureOf = longFormOf<Measure>;

export const grainOf = (choice: DimensionChoice): Grain | undefined => dimensionOf(choice).grain;

export function dimensionId(choice: DimensionChoice): string {
  const { name, as } = dimensionOf(choice);
  return as ?? name;
}

/** The `fieldId` that the server gives this measure in a query on `queryModel`. */
export function measureId(choice: MeasureChoice, queryModel?: string): string {
  const { name, model, toDate, rolling, shift, change, share, as } = measureOf(choice);
  const parts = [
    model === undefined || model === queryModel ? name : `${model}.${name}`,
    toDate && `${toDate} to date`,
    rolling && `rolling ${rolling}`,
    shift,
    change,
    share && "share",
  ];
  return as ?? parts.filter(Boolean).join("@");
}

/** The measure whose rows stand behind this one. A share or a change has those of the present value. */
export function measureBehind(choice: MeasureChoice): Measure {
  const { change, share, as, ...measure } = measureOf(choice);
  return change ? { ...measure, shift: undefined } : measure;
}
