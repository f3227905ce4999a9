import type { NumberFormat, Query, QueryAnswer } from "../api/types";
import { common } from "../i18n/common";
import type { Language } from "../i18n/language";
import { columnsOf, type DimensionColumn, type MeasureColumn, type Row } from "../query/columns";
import { headingLabel } from "../query/labels";
import { alignedPercentages } from "../query/percentages";
import { ALL, byValue, leavesOf, OTHER, pivotOf, type Group, type Pivot } from "./pivot";

/** One column of numbers. */
export interface Strip {
  key: string;
  group: Group;
  measure: MeasureColumn;
  label: string;
  /** One for each dimension that runs across. Neighbours with the same key share a heading. */
  headings: { key: string; text: string }[];
  isTotal: boolean;
  width: number;
}

export interface Layout extends Pivot {
  downDimensions: DimensionColumn[];
  acrossDimensions: DimensionColumn[];
  measures: MeasureColumn[];
  strips: Strip[];
  labelWidth: number;
  /** Whether each column names its measure. If not, the table names the only one once. */
  namesMeasures: boolean;
  labelOf: (line: Group) => string;
}

export const ROW_HEIGHT = 30;
export const INDENT = 20;

// Only the cells in view are drawn, so the browser cannot size the columns: they are estimated from their text.
const widthOf = (text: string): number =>
  8.2 * (text.length + 0.7 * (text.match(/[\u2e80-\uffff]/g)?.length ?? 0));
const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

/** The texts of the values that are likely to be the longest. */
function longestTexts(rows: Row[], { index, show }: MeasureColumn): string[] {
  const values = rows.map((row) => row[index]).filter((value) => value !== null);
  const sizes = [Number, (v: unknown) => -Number(v), (v: unknown) => -Math.abs(Number(v) || Infinity)];
  return [...sizes, (value: unknown) => String(value).length].map((sizeOf) =>
    show(values.reduce((most, value) => (sizeOf(value) > sizeOf(most) ? value : most), values[0])),
  );
}

const groupsIn = (group: Group): Group[] => group.children.flatMap((child) => [child, ...groupsIn(child)]);

function nameAt({ path }: Group, depth: number, dimensions: DimensionColumn[], language: Language): string {
  const member = path[depth];
  if (member === undefined || member === ALL) return common[language].total;
  return member === OTHER ? common[language].other : dimensions[depth]!.show(member);
}

function headingsOf(group: Group, dimensions: DimensionColumn[], language: Language): Strip["headings"] {
  const isRepeat = (depth: number) => depth >= group.path.length + (group.path.at(-1) === ALL ? 0 : 1);
  return dimensions.map((_, depth) => ({
    key: JSON.stringify(group.path.slice(0, depth + 1).map((each) => [typeof each, String(each)])),
    text: isRepeat(depth) ? "" : nameAt(group, depth, dimensions, language),
  }));
}

export function layOut(
  query: Query,
  answer: QueryAnswer,
  acrossCount: number,
  language: Language,
  formats?: Record<string, NumberFormat>,
): Layout {
  const rows = [answer.rows, answer.other ?? [], ...(answer.totals ?? []).map((set) => set.rows)].flat();
  const aligned = alignedPercentages(answer.headers, rows);
  const { dimensions, measures } = columnsOf(query, answer, language, { ...aligned, ...formats });
  const downDimensions = dimensions.slice(0, dimensions.length - acrossCount);
  const acrossDimensions = dimensions.slice(downDimensions.length);
  const pivot = pivotOf(answer, dimensions, downDimensions.length, query.top?.dimension);
  const namesMeasures = measures.length > 1 || acrossCount === 0;
  const names = measures.map((_, place) => headingLabel(measures, place, language));
  const widths = measures.map((measure, place) =>
    Math.max(widest(longestTexts(rows, measure)), namesMeasures ? Math.min(widthOf(names[place]!), 200) : 0),
  );
  const isDescending = (id: string) => query.orderBy?.find((key) => key.fieldId === id)?.descending ?? false;
  const strips = leavesOf(pivot.across, byValue(acrossDimensions, isDescending)).flatMap((group) => {
    const headings = headingsOf(group, acrossDimensions, language);
    const headingWidth = Math.min(widest(headings.map(({ text }) => text)), 180) / measures.length;
    const isTotal = group.path.length < acrossCount || group.path.includes(ALL);
    return measures.map((measure, place) => {
      const width = Math.ceil(Math.max(widths[place]!, headingWidth, 48)) + 30;
      const key = `${group.key}/${measure.field.fieldId}`;
      return { key, group, measure, label: names[place]!, headings, isTotal, width };
    });
  });
  const labelOf = (line: Group) => nameAt(line, line.path.length - 1, downDimensions, language);
  const labels = [
    ...groupsIn(pivot.down).slice(0, 2000).map(labelOf),
    ...dimensions.map(({ label }) => label),
  ];
  const labelWidth = Math.min(Math.ceil(widest(labels)) + INDENT * downDimensions.length + 30, 320);
  return { ...pivot, downDimensions, acrossDimensions, measures, strips, labelWidth, labelOf, namesMeasures };
}
