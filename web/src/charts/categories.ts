import type { Grain } from "../api/types";
import type { DimensionColumn } from "../query/columns";
import { compareValues } from "../query/order";
import { periodAfter } from "../values/periods";
import { isDated } from "../values/types";
import { OTHER, valuesOf, type ChartData } from "./data";

/** A place on an axis that is left empty, and stands for nothing. */
export const BREAK = Symbol("break");

const MOST_PERIODS = 20_000;

export interface Categories {
  column: DimensionColumn;
  values: unknown[];
  labels: string[];
  /** Whether they run forward in time. */
  isChronological: boolean;
  grain?: Grain;
}

const isMoment = (value: unknown): value is string => typeof value === "string" && /^\d{4}-/.test(value);

/** Periods of a day or more are told apart by their dates, since a zone's offset may change between them. */
const instantOf = (start: string, grain: Grain): number =>
  Date.parse(grain === "hour" ? start.slice(0, 19) + (start.slice(19) || "Z") : start.slice(0, 10));

/** Adds the periods that are missing. A stretch too long to fill, as up to 9999-12-31, becomes one break. */
export function fillPeriods(starts: string[], grain: Grain): (string | typeof BREAK)[] {
  let room = MOST_PERIODS;
  return starts.flatMap((start, place) => {
    if (place === starts.length - 1) return [start];
    const end = instantOf(starts[place + 1]!, grain);
    const run = [start];
    for (
      let next = periodAfter(start, grain);
      instantOf(next, grain) < end;
      next = periodAfter(next, grain)
    ) {
      if (room-- <= 0) return [start, BREAK];
      run.push(next);
    }
    return run;
  });
}

/** With `keepsRanking`, times stay in the order of a query that sorts by something else. */
export function categoriesOf(data: ChartData, column: DimensionColumn, keepsRanking = false): Categories {
  const { type, fieldId } = column.field;
  const labelled = (values: unknown[]) => ({
    column,
    values,
    labels: values.map((value) => (value === BREAK ? "" : column.show(value))),
  });
  const values = valuesOf(data.rows, column);
  const isRanked = keepsRanking && (data.query.orderBy?.[0]?.fieldId ?? fieldId) !== fieldId;
  if (!isDated(type) || isRanked || values.includes(OTHER)) {
    return { ...labelled(values), isChronological: false };
  }
  const grain = column.choice.grain ?? (type === "date" ? "day" : undefined);
  const moments = values.filter(isMoment).sort((a, b) => compareValues(a, b, type));
  const timeless = values.filter((value) => !isMoment(value)).flatMap((value) => [BREAK, value]);
  const periods = grain ? fillPeriods(moments, grain) : moments;
  return { ...labelled([...periods, ...timeless]), isChronological: true, grain };
}

/** The periods that a drag can span. They come first among the values. */
export function timelineOf({ column, values, grain }: Categories) {
  if (!grain) return undefined;
  const starts: string[] = [];
  for (const value of values.slice(0, values.findLastIndex(isMoment) + 1)) {
    starts.push(isMoment(value) ? value : starts.at(-1)!);
  }
  return { name: column.choice.name, grain, starts };
}

/** Time runs across if there is any, and the other dimension makes the series. */
export function acrossFirst({ dimensions }: ChartData): [DimensionColumn, DimensionColumn | undefined] {
  const across = dimensions.find(({ field }) => isDated(field.type)) ?? dimensions[0]!;
  return [across, dimensions.find((other) => other !== across)];
}
