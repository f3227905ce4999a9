import type { Field, NumberFormat, Query, Scalar } from "../api/types";
import { common } from "../i18n/common";
import type { Language } from "../i18n/language";
import { dimensionId } from "../query/choices";
import { cellOf, columnsOf, type DimensionColumn, type MeasureColumn, type Row } from "../query/columns";
import { compareValues } from "../query/order";
import { formatNumber } from "../values/numbers";
import { OTHER_COLOUR, type Palette } from "./colours";
import type { Entry, Mark } from "./kind";
import type { Cell, ChartProps, Picked } from "./props";
import { subjectsOf } from "./shape";

export interface Measure extends MeasureColumn {
  /** With all its digits, whatever its format leaves out. */
  exact: (value: unknown) => string;
  /** Short enough to stand beside its mark. */
  brief: (value: unknown) => string;
  /** A round number on an axis, with the digits that tell it from its neighbours. */
  tick: (value: number) => string;
}

/** A measure, with its earlier values, changes and shares. */
export interface Subject extends Measure {
  remarks: Measure[];
}

const BRIEF_LENGTH = 9;

/** Stands in a row for the values that `top` leaves out. */
export const OTHER = Symbol("other");

/** An answer, made ready for drawing. */
export interface ChartData {
  query: Query;
  language: Language;
  dimensions: DimensionColumn[];
  measures: Measure[];
  subjects: Subject[];
  /** The answer's, then those of `other`. */
  rows: Row[];
  selected: Picked[];
  palette: Palette;
}

function exactFormat({ type, format = {} }: Field): NumberFormat {
  const { style, decimals, ...affixes } = format;
  if (style === "compact") return affixes;
  return style === "percent" || type === "double" ? format : { style, ...affixes };
}

function withSpellings(column: MeasureColumn, exact: MeasureColumn, language: Language): Measure {
  const { style, prefix, suffix } = column.field.format ?? {};
  const short: NumberFormat = { style: style === "percent" ? style : "compact", prefix, suffix };
  const tick = (value: number) => formatNumber(value, language, short, { digits: 12 });
  const brief = (value: unknown) => {
    const shown = column.show(value);
    return shown.length <= BRIEF_LENGTH || style === "percent"
      ? shown
      : formatNumber(value as number, language, short);
  };
  return { ...column, exact: exact.show, brief, tick };
}

export function chartDataOf(
  { query, answer, formats, selected = [] }: ChartProps,
  language: Language,
  palette: Palette,
): ChartData {
  const columns = columnsOf(query, answer, language, formats);
  const exactFormats = columns.measures.map(({ field }) => [field.fieldId, exactFormat(field)] as const);
  const exact = columnsOf(query, answer, language, Object.fromEntries(exactFormats)).measures;
  const measures = columns.measures.map((column, place) => withSpellings(column, exact[place]!, language));
  const places = subjectsOf(query.measures ?? []);
  const subjects = measures
    .map((measure, place) => ({
      ...measure,
      remarks: measures.filter((_, other) => other !== place && places[other] === place),
    }))
    .filter((_, place) => places[place] === place);
  const dimensions = columns.dimensions.map((column) => ({
    ...column,
    show: (value: unknown) => (value === OTHER ? common[language].other : column.show(value)),
  }));
  const cut = dimensions.findIndex(({ choice }) => dimensionId(choice) === query.top?.dimension);
  const rows = [...answer.rows, ...(answer.other ?? []).map((row) => row.with(cut, OTHER))];
  return { query, language, dimensions, measures, subjects, rows, selected, palette };
}

/** For geometry only. What cannot be drawn, such as null or infinity, is a gap. */
export function sizeOf(row: Row | undefined, { index }: Measure): number | null {
  const size = Number(row?.[index] ?? NaN);
  return Number.isFinite(size) ? size : null;
}

export const keyOf = (value: unknown): string => (value === OTHER ? "other" : JSON.stringify(value));

/** In the order in which they first occur, with "Other" last. */
export function valuesOf(rows: Row[], { index }: DimensionColumn): unknown[] {
  const values = [...new Map(rows.map((row) => [keyOf(row[index]), row[index]])).values()];
  return values.sort((a, b) => Number(a === OTHER) - Number(b === OTHER));
}

export function coloursOf(values: unknown[], palette: Palette): string[] {
  const own = palette(values.filter((value) => value !== OTHER).map(keyOf));
  return values.map((_, place) => own[place] ?? OTHER_COLOUR);
}

/** Nothing for a row of "Other", which no criterion names. */
export const cellAt = (dimensions: DimensionColumn[], row: Row): Cell | undefined =>
  dimensions.some(({ index }) => row[index] === OTHER) ? undefined : cellOf(dimensions, row);

/** Nothing where no value of that dimension is picked. */
export function isPicked(selected: Picked[], column: DimensionColumn, value: unknown): boolean | undefined {
  const { name, grain } = column.choice;
  const picked = selected.find((each) => each.name === name && (each.isRange || each.grain === grain));
  if (!picked || picked.values.length === 0) return undefined;
  if (value === OTHER) return false;
  if (!picked.isRange) return picked.values.includes(value as Scalar);
  const [fromFirst, fromLast] = picked.values.map((end) => compareValues(value, end, column.field.type));
  return fromFirst! >= 0 && fromLast! <= 0;
}

export const isFaded = ({ selected, dimensions }: ChartData, row: Row): boolean =>
  dimensions.some((column) => isPicked(selected, column, row[column.index]) === false);

export const entryOf = (measure: Measure, row: Row): Entry => ({
  label: measure.label,
  text: measure.exact(row[measure.index]) || "–",
});

/** The mark that stands for one row. */
export function markOf({ dimensions, measures, subjects }: ChartData, row: Row): Mark {
  return {
    title: dimensions.map(({ show, index }) => show(row[index])).join(" · "),
    entries: measures.map((measure) => entryOf(measure, row)),
    cell: cellAt(dimensions, row),
    measure: subjects[0]!.choice,
  };
}
