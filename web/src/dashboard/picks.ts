import type { Criterion, Field, Schemas } from "../api/types";
import type { Cell, Picked } from "../charts/props";
import { criteriaFor, isAmong, toggled } from "../filters/selection";
import { describeValue } from "../filters/words";
import type { Language } from "../i18n/language";
import { formatPeriod, periodsCriterion } from "../values/periods";

/** What has been picked on one dimension of one tile. It narrows the other tiles. */
export interface TilePick extends Picked {
  tile: number;
}

const isOn = (pick: TilePick, tile: number, { name, grain }: Pick<Picked, "name" | "grain">) =>
  pick.tile === tile && pick.name === name && pick.grain === grain;

/**
 * A click on one value adds it to those picked, or takes it away. A cell of several dimensions replaces the
 * tile's picks instead, since two such cells together would pick the two other corners as well.
 */
export function withClicked(picks: TilePick[], tile: number, cell: Cell): TilePick[] {
  const listed = (part: Cell[number]) => picks.find((pick) => !pick.isRange && isOn(pick, tile, part));
  const [only] = cell;
  if (only && cell.length === 1) {
    const { name, grain, value } = only;
    const values = toggled(listed(only)?.values ?? [], value);
    const others = picks.filter((pick) => pick !== listed(only));
    return values.length > 0 ? [...others, { tile, name, grain, values }] : others;
  }
  const others = picks.filter((pick) => pick.tile !== tile || pick.isRange);
  if (cell.every((part) => isAmong(listed(part)?.values ?? [], part.value))) return others;
  return [...others, ...cell.map(({ name, grain, value }) => ({ tile, name, grain, values: [value] }))];
}

export const withRange = (picks: TilePick[], range: TilePick): TilePick[] => [
  ...picks.filter((pick) => !isOn(pick, range.tile, range)),
  { ...range, isRange: true },
];

export function criterionOf({ name, grain, values, isRange }: Picked): Criterion {
  if (grain && isRange) return periodsCriterion(name, grain, String(values[0]), String(values[1]));
  const isPeriod = (value: unknown): value is string => typeof value === "string" && /^\d{4}-/.test(value);
  const periods = grain ? values.filter(isPeriod).map((start) => periodsCriterion(name, grain, start)) : [];
  const rest = grain ? values.filter((value) => !isPeriod(value)) : values;
  const parts = [...periods, ...criteriaFor(name, { values: rest, isExcluded: false })];
  return parts.length === 1 ? parts[0]! : { anyOf: parts };
}

export const selectionsOf = (picks: TilePick[]): Schemas["DashboardRequest"]["selections"] =>
  picks.map((pick) => ({ tile: pick.tile, criterion: criterionOf(pick) }));

export function describePick({ grain, values, isRange }: Picked, type: Field["type"], language: Language) {
  const words = values.map((value) =>
    grain && typeof value === "string"
      ? formatPeriod(value, grain, language)
      : describeValue(value, type, language),
  );
  return isRange ? [...new Set(words)].join(" – ") : words.join(language === "en" ? ", " : "、");
}
