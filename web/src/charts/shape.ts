import type { Field, MeasureChoice, Query } from "../api/types";
import { measureOf, type Measure } from "../query/choices";
import { isDated, isNumeric } from "../values/types";

/** What decides whether a chart can draw a query. */
export interface Shape {
  dimensions: number;
  hasTime: boolean;
  /** Not counting those that only remark on another. */
  measures: number;
  remarks: number;
  isNumeric: boolean;
}

/**
 * For each measure, the place of the one that it remarks on, as last year's value, a change or a share does on
 * the plain measure. It is its own place if there is none.
 */
export function subjectsOf(choices: MeasureChoice[]): number[] {
  const measures = choices.map(measureOf);
  const isRemark = (measure: Measure) => Boolean(measure.shift ?? measure.share);
  const span = ({ model, name, toDate, rolling }: Measure) => JSON.stringify([model, name, toDate, rolling]);
  return measures.map((measure, place) => {
    const subject = measures.findIndex((other) => !isRemark(other) && span(other) === span(measure));
    return isRemark(measure) && subject >= 0 ? subject : place;
  });
}

/** `fields` are the model's dimensions and measures, or the headers of the query's answer. */
export function shapeOf(
  { dimensions = [], measures = [] }: Pick<Query, "dimensions" | "measures">,
  fields: Pick<Field, "fieldName" | "type">[],
): Shape {
  const typeOf = (choice: string | { name: string }) =>
    fields.find((field) => field.fieldName === measureOf(choice).name)?.type ?? "double";
  const subjects = new Set(subjectsOf(measures)).size;
  return {
    dimensions: dimensions.length,
    hasTime: dimensions.map(typeOf).some(isDated),
    measures: subjects,
    remarks: measures.length - subjects,
    isNumeric: measures.map(typeOf).every(isNumeric),
  };
}
