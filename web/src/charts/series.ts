import type { DimensionColumn, Row } from "../query/columns";
import { variationLabel } from "../query/labels";
import type { Categories } from "./categories";
import { colourAt, COLOURS } from "./colours";
import {
  coloursOf,
  keyOf,
  OTHER,
  sizeOf,
  valuesOf,
  type ChartData,
  type Measure,
  type Subject,
} from "./data";

/** One line, or one set of bars. */
export interface Series {
  label: string;
  colour: string;
  measure: Measure;
  /** The place of its subject among those drawn. */
  subject: number;
  /** Those that only the tooltip shows. */
  remarks: Measure[];
  isEarlier: boolean;
  /** Of the dimension that splits the series. */
  value?: unknown;
  /** By category. */
  rows: (Row | undefined)[];
}

export const isEarlier = ({ choice }: Measure): boolean =>
  Boolean(choice.shift) && !choice.change && !choice.share;

function rowsByCategory(rows: Row[], { column, values }: Categories): (Row | undefined)[] {
  const byKey = new Map(rows.map((row) => [keyOf(row[column.index]), row]));
  return values.map((value) => byKey.get(keyOf(value)));
}

/** Each subject for each value of `split`, followed by its earlier values. Nothing if the colours run out. */
export function seriesOf(
  data: ChartData,
  subjects: Subject[],
  categories: Categories,
  split: DimensionColumn | undefined,
): Series[] | undefined {
  const values = split ? valuesOf(data.rows, split) : [undefined];
  if (values.filter((value) => value !== OTHER).length * subjects.length > COLOURS) return undefined;
  const groups = Map.groupBy(data.rows, (row) => keyOf(split && row[split.index]));
  const valueColours = split && subjects.length === 1 ? coloursOf(values, data.palette) : [];
  return subjects.flatMap((measure, subject) =>
    values.flatMap((value, place) => {
      const names = [split?.show(value), (!split || subjects.length > 1) && measure.label].filter(Boolean);
      const present: Series = {
        label: names.join(" · "),
        colour: valueColours[place] ?? colourAt(subject * values.length + place),
        measure,
        subject,
        remarks: measure.remarks.filter((remark) => !isEarlier(remark)),
        isEarlier: false,
        value,
        rows: rowsByCategory(groups.get(keyOf(value)) ?? [], categories),
      };
      const earlier = measure.remarks.filter(isEarlier).map((remark) => ({
        ...present,
        label: `${present.label} · ${variationLabel({ name: "", shift: remark.choice.shift }, data.language)}`,
        measure: remark,
        remarks: [],
        isEarlier: true,
      }));
      return [present, ...earlier];
    }),
  );
}

/** Whether one of the two would lie flat on the other's axis, or is in another unit. */
export function needsOwnAxis(rows: Row[], first: Measure, other: Measure): boolean {
  const peakOf = (measure: Measure) =>
    rows.reduce((peak, row) => Math.max(peak, Math.abs(sizeOf(row, measure) ?? 0)), 0);
  const isPercentage = ({ field }: Measure) => field.format?.style === "percent";
  const magnitudes = Math.abs(Math.log10(peakOf(first) / peakOf(other)));
  return isPercentage(first) !== isPercentage(other) || (Number.isFinite(magnitudes) && magnitudes > 1.5);
}
