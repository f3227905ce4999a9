import { Funnel } from "lucide-react";
import { categoryAxis, plotArea, smallText } from "../axes";
import { colourAt, FADED, OTHER_COLOUR } from "../colours";
import { entryOf, isFaded, markOf, OTHER, sizeOf, type ChartData } from "../data";
import type { ChartKind, Drawing, Refusal } from "../kind";

const MOST_STAGES = 50;

/** Its measures in their order, or its rows: the largest first, unless the query orders them. */
function stagesOf(data: ChartData) {
  const { rows, subjects, dimensions, query } = data;
  if (dimensions.length === 0) {
    return subjects.map((measure) => {
      const entries = [measure, ...measure.remarks].map((each) => entryOf(each, rows[0]!));
      return {
        row: rows[0]!,
        measure,
        mark: { title: measure.label, entries, cell: [], measure: measure.choice },
      };
    });
  }
  const measure = subjects[0]!;
  const rankOf = (row: unknown[]) => (row[0] === OTHER ? -Number.MAX_VALUE : (sizeOf(row, measure) ?? 0));
  const ordered = query.orderBy?.length ? rows : rows.toSorted((a, b) => rankOf(b) - rankOf(a));
  return ordered.map((row) => ({ row, measure, mark: markOf(data, row) }));
}

/** Centred bars, whose lengths can be compared, as the areas of a funnel's slanted bands cannot. */
function drawFunnel(data: ChartData): Drawing | Refusal {
  if (data.rows.length > MOST_STAGES) return "tooManyMarks";
  const stages = stagesOf(data);
  const sizes = stages.map(({ row, measure }) => Math.max(0, sizeOf(row, measure) ?? 0));
  const widest = Math.max(...sizes);
  const labels = stages.map(({ mark }) => mark.title);
  const texts = stages.map(({ row, measure }) => {
    const shares = measure.remarks.filter(({ choice }) => choice.share);
    return [measure, ...shares].map((each) => each.brief(row[each.index]) || "–").join(" · ");
  });
  const bars = stages.map(({ row }, at) => ({
    value: sizes[at],
    itemStyle: {
      color: row[0] === OTHER ? OTHER_COLOUR : colourAt(0),
      opacity: isFaded(data, row) ? FADED : 1,
    },
  }));
  return {
    option: ({ width }) => {
      const names = { ...categoryAxis({ labels }, width * 0.3), inverse: true, axisLine: { show: false } };
      return {
        grid: { ...plotArea, top: 0 },
        xAxis: { type: "value", show: false, min: 0, max: widest || 1 },
        yAxis: [
          { ...names, axisLabel: { ...names.axisLabel, color: "var(--text)" } },
          { ...names, data: texts, axisLabel: { ...smallText, interval: 0 } },
        ],
        series: [
          {
            type: "bar",
            stack: "stage",
            color: "transparent",
            data: sizes.map((size) => (widest - size) / 2),
          },
          { type: "bar", stack: "stage", barCategoryGap: "14%", itemStyle: { borderRadius: 4 }, data: bars },
        ],
      };
    },
    legend: [],
    leastHeight: 20 * stages.length,
    bands: "y",
    count: stages.length,
    markAt: (index) => stages[index]?.mark,
  };
}

export const funnel: ChartKind = {
  icon: Funnel,
  dimensions: [0, 1],
  measures: [1, Infinity],
  misfit: ({ dimensions, measures }) => (dimensions === 0 ? measures < 2 : measures > 1) && "needsStages",
  merit: () => 0,
  draw: drawFunnel,
};
