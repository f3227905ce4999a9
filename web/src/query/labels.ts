import type { Field, Grain, MeasureChoice } from "../api/types";
import { common } from "../i18n/common";
import type { Language } from "../i18n/language";
import { measureOf, type Measure } from "./choices";
import { messages } from "./messages";

const grainIn = (text: string) => /hour|day|week|month|quarter|year/.exec(text.toLowerCase())?.[0] as Grain;

/** Such as "1 year before", or "end of previous month". */
export function shiftLabel(shift: string, language: Language): string {
  const t = messages[language];
  const count = parseInt(shift);
  return Number.isNaN(count) ? t.endOfPrevious(grainIn(shift)) : t.before(count, grainIn(shift));
}

/** How a measure differs from the plain one, such as "% change from 1 year before". Empty if it does not. */
export function variationLabel(choice: MeasureChoice, language: Language): string {
  const t = messages[language];
  const { toDate, rolling, shift, change, share } = measureOf(choice);
  const earlier = shift && shiftLabel(shift, language);
  const parts = [
    toDate && t.toDate(toDate),
    rolling && t.rolling(parseInt(rolling), grainIn(rolling)),
    earlier && (change ? t[change](earlier) : earlier),
    share && t.share,
  ];
  return parts.filter(Boolean).join(t.comma);
}

/** `field` is an answer's header, or the model's own measure. */
export function measureLabel(
  field: Pick<Field, "displayName"> & { measureLabel?: string },
  choice: MeasureChoice,
  language: Language,
): string {
  const parts = [field.measureLabel ?? field.displayName, variationLabel(choice, language)];
  return parts.filter(Boolean).join(messages[language].comma);
}

/** In a table, a column need not repeat the measure, or the earlier period, that the one before it names. */
export function headingLabel(
  columns: { choice: Measure; label: string }[],
  place: number,
  language: Language,
): string {
  const { choice, label } = columns[place]!;
  const before = columns[place - 1]?.choice;
  const follows = before?.name === choice.name && before.model === choice.model;
  if (!follows) return label;
  const isSamePeriod = (["shift", "toDate", "rolling"] as const).every((key) => before[key] === choice[key]);
  if (choice.change && isSamePeriod) return messages[language].changes[choice.change];
  return variationLabel(choice, language).replace(/^./, (first) => first.toUpperCase()) || label;
}

export function dimensionLabel(
  field: Pick<Field, "displayName">,
  grain: Grain | undefined,
  language: Language,
): string {
  if (!grain) return field.displayName;
  return messages[language].byGrain(field.displayName, common[language].grains[grain]);
}
