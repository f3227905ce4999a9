import type { Comparison, Criterion, FieldType, Grain } from "../api/types";
import { grains, parseRange } from "../filters/ranges";
import { countsFromData, operatorOf } from "../filters/selection";
import { lastDayOf, periodsCriterion } from "../values/periods";

/** The first and the last day that has data in the range. */
export interface Extent {
  first: string;
  last: string;
}

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const nominalDays = { hour: 1 / 24, day: 1, week: 7, month: 30.4, quarter: 91.3, year: 365 };
const MOST_USUAL_POINTS = { hour: 72, day: 100, week: 26, month: 72, quarter: 60, year: Infinity };
const MOST_POINTS = 5000;

const isDay = (moment: string): boolean => moment.length === 10;

/** Only differences matter, so a time with no offset may be taken as UTC. */
function instantOf(moment: string): number {
  const text = isDay(moment) ? `${moment}T00:00` : moment.replace(" ", "T");
  return Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`);
}

const daysIn = ({ first, last }: Extent): number => (instantOf(last) - instantOf(first)) / DAY + 1;

/** The grains that the field has, less those that would give a chart too many points. */
export function grainsFor(type: FieldType, extent: Extent): Grain[] {
  const fits = (grain: Grain) => grain === "year" || daysIn(extent) / nominalDays[grain] <= MOST_POINTS;
  return grains.filter((grain) => fits(grain) && (grain !== "hour" || type !== "date"));
}

export const usualGrain = (type: FieldType, extent: Extent): Grain =>
  grainsFor(type, extent).find((grain) => daysIn(extent) / nominalDays[grain] <= MOST_USUAL_POINTS[grain]) ??
  "year";

function only([first, ...more]: Criterion[]): Partial<Comparison> {
  return first && more.length === 0 && "fieldId" in first ? { ...first, operator: operatorOf(first) } : {};
}

export function clockRangeIn(range: Criterion[]): Comparison | undefined {
  const first = range[0] as Comparison;
  return only(range).operator === "within" && !countsFromData(first) ? first : undefined;
}

/** The included ends of a range that is written out. Either may be open. */
function endsOf(range: Criterion[]): [from?: string, to?: string] {
  const { operator, values = [] } = only(range);
  const [first, second] = values.map((value) =>
    value === null ? undefined : String(value).replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"),
  );
  if (operator === "between") return [first, second];
  return [
    operator === "eq" || operator === "gte" ? first : undefined,
    operator === "eq" || operator === "lte" ? first : undefined,
  ];
}

const stretch = (count: number, grain: string): string => `${count} ${grain}${count === 1 ? "" : "s"}`;

function lengthBetween(from: string, to: string): string | undefined {
  const milliseconds = instantOf(to) + (isDay(to) ? DAY : 0) - instantOf(from);
  if (!(milliseconds > 0)) return undefined;
  if (isDay(from) && from.endsWith("-01") && to === lastDayOf(`${to.slice(0, 8)}01`, "month")) {
    const months = Math.round(milliseconds / DAY / (365.2425 / 12));
    return months % 12 === 0 ? stretch(months / 12, "year") : stretch(months, "month");
  }
  const hours = Math.ceil(milliseconds / HOUR);
  return hours % 24 === 0 ? stretch(hours / 24, "day") : stretch(hours, "hour");
}

/**
 * The `shift` that moves a range onto the period before it, given the criteria on the time. Whole months move by
 * months, and "month to date" by one month, onto the same days. Undefined unless the range has both ends.
 */
export function previousPeriod(range: Criterion[]): string | undefined {
  const { operator, values } = only(range);
  const relative = operator === "within" && parseRange(String(values?.[0]));
  if (relative) return stretch(relative.count, relative.grain);
  const [from, to] = endsOf(range);
  return from && to ? lengthBetween(from, to) : undefined;
}

/** A range that can be compared, in place of one that cannot: its open end closed, or else the latest days. */
export function closedRange(fieldId: string, range: Criterion[], extent: Extent): Comparison {
  const [from, to] = endsOf(range);
  if (from ?? to) return { fieldId, operator: "between", values: [from ?? extent.first, to ?? extent.last] };
  const days = [30, 7].find((count) => daysIn(extent) >= 2 * count);
  return { fieldId, operator: "within", values: [days ? `last ${days} days` : "today"], anchor: "data" };
}

// These order as text does.
const startOf = (moment: string): string => moment.replace(" ", "T");
const endOf = (moment: string): string => (isDay(moment) ? `${moment}T24` : startOf(moment));

/** The periods that were dragged over, but no more of the first and the last than the range had. */
export function zoomedRange(
  periods: { fieldId: string; grain: Grain; first: string; last: string },
  range: Criterion[],
  extent: Extent,
): Comparison {
  const whole = periodsCriterion(periods.fieldId, periods.grain, periods.first, periods.last);
  const [from, to] = whole.values as [string, string];
  const isWrittenOut = range.length === 0 || endsOf(range).some(Boolean);
  const [least = from, most = to] = isWrittenOut ? endsOf(range) : [extent.first, extent.last];
  return {
    ...whole,
    values: [startOf(least) > startOf(from) ? least : from, endOf(most) < endOf(to) ? most : to],
  };
}
