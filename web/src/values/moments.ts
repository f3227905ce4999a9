import type { Language } from "../i18n/language";

const clocks = new Map<string, Intl.DateTimeFormat>();

/** An instant as `2025-01-31 15:00:00` in a zone, which should be the project's: `useMe().timeZone`. */
export function formatMoment(instant: string, timeZone: string): string {
  // Swedish is the locale that writes dates as ISO 8601 does.
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium", timeZone });
  clocks.set(timeZone, clock);
  return clock.format(new Date(instant));
}

/** A time on a zone's clocks, followed by their offset from UTC just then. */
export function withOffset(onClock: string, timeZone: string): string {
  const naming = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = (instant: string) => naming.format(new Date(instant)).split("GMT")[1] || "+00:00";
  return onClock + offsetAt(onClock + offsetAt(`${onClock}Z`));
}

export function formatMilliseconds(span: number, language: Language): string {
  const [value, unit] = span < 1000 ? [span, "ms"] : [span / 1000, "s"];
  return `${value.toLocaleString(language, { maximumSignificantDigits: 3 })} ${unit}`;
}
