import type { Comparison, Grain } from "../api/types";
import type { Language } from "../i18n/language";

// Times are those of the project's zone, not the browser's. So they stay text, and arithmetic is done in UTC.

const dayOf = (moment: string): Date => new Date(`${moment.slice(0, 10)}T00:00:00Z`);
const monthsIn = { month: 1, quarter: 3, year: 12 };

/** The last day of the period that starts at this moment. */
export function lastDayOf(start: string, grain: Grain): string {
  const day = dayOf(start);
  if (grain === "week") day.setUTCDate(day.getUTCDate() + 6);
  else if (grain !== "hour" && grain !== "day") day.setUTCMonth(day.getUTCMonth() + monthsIn[grain], 0);
  return day.toISOString().slice(0, 10);
}

/** The start of the period that is so many after this one. An offset from UTC stays as it is. */
export function periodAfter(start: string, grain: Grain, count = 1): string {
  const moment = grain === "hour" ? new Date(`${start.slice(0, 19)}Z`) : dayOf(start);
  if (grain === "hour") moment.setUTCHours(moment.getUTCHours() + count);
  else if (grain === "day") moment.setUTCDate(moment.getUTCDate() + count);
  else if (grain === "week") moment.setUTCDate(moment.getUTCDate() + 7 * count);
  else moment.setUTCMonth(moment.getUTCMonth() + monthsIn[grain] * count);
  const changed = grain === "hour" ? 19 : 10;
  return moment.toISOString().slice(0, changed) + start.slice(changed);
}

/** Matches the periods from the one that starts at `first` to the one that starts at `last`. */
export function periodsCriterion(fieldId: string, grain: Grain, first: string, last = first): Comparison {
  const values =
    grain === "hour"
      ? [first, `${last.slice(0, 13)}:59:59.999999${last.slice(19)}`]
      : [first.slice(0, 10), lastDayOf(last, grain)];
  return { fieldId, operator: "between", values };
}

const monthNames = new Map<Language, Intl.DateTimeFormat>();

function monthOf(moment: string, language: Language): string {
  const format =
    monthNames.get(language) ??
    new Intl.DateTimeFormat(language, { year: "numeric", month: "short", timeZone: "UTC" });
  monthNames.set(language, format);
  return format.format(dayOf(moment));
}

/** Fiscal quarters and years are named by their months, since firms number them in different ways. */
export function formatPeriod(start: string, grain: Grain, language: Language): string {
  const [, year, month] = /^(\d{4})-(\d\d)-\d\d/.exec(start) ?? [];
  if (year === undefined) return start;
  if (grain === "hour") return start.slice(0, 16).replace("T", " ");
  if (grain === "day" || grain === "week") return start.slice(0, 10);
  if (grain === "month") return monthOf(start, language);
  const place = (Number(month) - 1) / monthsIn[grain];
  if (!Number.isInteger(place)) {
    return `${monthOf(start, language)} – ${monthOf(lastDayOf(start, grain), language)}`;
  }
  return grain === "year" ? year : `${year} Q${place + 1}`;
}
