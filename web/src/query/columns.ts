import type { Field, NumberFormat, Query, QueryAnswer, Scalar, Schemas } from "../api/types";
import { common } from "../i18n/common";
import type { Language } from "../i18n/language";
import { formatValue } from "../values/format";
import { isDated } from "../values/types";
import { dimensionId, dimensionOf, measureBehind, measureOf, type Dimension, type Measure } from "./choices";
import { dimensionLabel, measureLabel } from "./labels";
import { messages } from "./messages";

export type Row = QueryAnswer["rows"][number];
/** The dimensions' values in one row, as `POST /models/{name}/rows` takes them. */
export type Cell = NonNullable<Schemas["RowsRequest"]["cell"]>;

interface Column<Choice> {
  /** Its place in each row. */
  index: number;
  /** Its header, with the format that holds for it. */
  field: Field;
  choice: Choice;
  label: string;
  /** One of its values as text. Null is named in a dimension, and empty in a measure. */
  show: (value: unknown) => string;
}

export type DimensionColumn = Column<Dimension>;
export type MeasureColumn = Column<Measure>;

export interface Columns {
  dimensions: DimensionColumn[];
  measures: MeasureColumn[];
}

function dimensionColumn(
  index: number,
  field: Field,
  choice: Dimension,
  language: Language,
): DimensionColumn {
  const show = (value: unknown) =>
    value === null
      ? common[language].noValue
      : formatValue(value, field, language, { grain: choice.grain }) || messages[language].emptyText;
  return { index, field, choice, label: dimensionLabel(field, choice.grain, language), show };
}

function measureColumn(index: number, field: Field, choice: Measure, language: Language): MeasureColumn {
  const isFraction = choice.change === "relative" || Boolean(choice.share);
  const format = field.format ?? (isFraction ? { style: "percent" } : undefined);
  const show = (value: unknown) =>
    formatValue(value, field, language, { format, isMeasure: true, signed: Boolean(choice.change) });
  return { index, field: { ...field, format }, choice, label: measureLabel(field, choice, language), show };
}

/** Pairs an answer's headers with the choices of the query that it answers, which must be that very query. */
export function columnsOf(
  { dimensions = [], measures = [] }: Pick<Query, "dimensions" | "measures">,
  { headers }: Pick<QueryAnswer, "headers">,
  language: Language,
  formats: Record<string, NumberFormat> = {},
): Columns {
  const fields = headers.map((field) =>
    Object.hasOwn(formats, field.fieldId) ? { ...field, format: formats[field.fieldId] } : field,
  );
  return {
    dimensions: dimensions.map((choice, index) =>
      dimensionColumn(index, fields[index]!, dimensionOf(choice), language),
    ),
    measures: measures.map((choice, place) => {
      const index = dimensions.length + place;
      return measureColumn(index, fields[index]!, measureOf(choice), language);
    }),
  };
}

/** For a row of totals, pass only the dimensions of its set. */
export const cellOf = (dimensions: DimensionColumn[], row: Row): Cell =>
  dimensions.map(({ choice, index }) => ({ ...choice, value: row[index] as Scalar }));

/** An earlier value's total over time covers only the periods that are shown, which no cell can name. */
export function canOpenRows(dimensions: DimensionColumn[], cell: Cell, measure: Measure): boolean {
  const isInCell = ({ choice }: DimensionColumn) =>
    cell.some((part) => dimensionId(part) === dimensionId(choice));
  const isMoved = /^\s*\d/.test(measureBehind(measure).shift ?? "");
  return !isMoved || dimensions.filter(({ field }) => isDated(field.type)).every(isInCell);
}
