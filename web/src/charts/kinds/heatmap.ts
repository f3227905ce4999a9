import { HeatmapChart } from "echarts/charts";
import { VisualMapContinuousComponent } from "echarts/components";
import { use as install } from "echarts/core";
import { Grid3x3 } from "lucide-react";
import { categoryAxis, plotArea, smallText, widestOf } from "../axes";
import { acrossFirst, categoriesOf, type Categories } from "../categories";
import { isFaded, keyOf, markOf, sizeOf, type ChartData } from "../data";
import type { ChartKind, Drawing, Refusal } from "../kind";

install([HeatmapChart, VisualMapContinuousComponent]);

const MOST_CELLS = 5000;
const MOST_LINES = 500;
const [ABOVE_ZERO, BELOW_ZERO] = ["var(--accent)", "var(--series-5)"];

const placesOf = ({ values }: Categories) => new Map(values.map((value, place) => [keyOf(value), place]));

function drawHeatmap(data: ChartData): Drawing | Refusal {
  const subject = data.subjects[0]!;
  const [across, down] = acrossFirst(data).map((column) => categoriesOf(data, column!)) as [
    Categories,
    Categories,
  ];
  const rows = data.rows.filter((row) => sizeOf(row, subject) !== null);
  if (rows.length > MOST_CELLS || down.values.length > MOST_LINES) return "tooManyMarks";
  const sizes = rows.map((row) => sizeOf(row, subject)!);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  // Where there are negative values, the palest colour is zero's.
  const [palest, deepest] = least < 0 ? [0, Math.max(-least, most)] : [least, most];
  const [xs, ys] = [placesOf(across), placesOf(down)];
  const labels = rows.map((row) => subject.brief(row[subject.index]));
  const cells = rows.map((row, at) => ({
    value: [
      xs.get(keyOf(row[across.column.index]))!,
      ys.get(keyOf(row[down.column.index]))!,
      deepest > palest ? (Math.abs(sizes[at]!) - palest) / (deepest - palest) : 0.5,
    ],
    itemStyle: {
      color: isFaded(data, row) ? "var(--border-strong)" : sizes[at]! < 0 ? BELOW_ZERO : ABOVE_ZERO,
    },
  }));
  const end = (size: number) => ({
    label: labels[sizes.indexOf(size)]!,
    colour: `color-mix(in srgb, ${size < 0 ? BELOW_ZERO : ABOVE_ZERO} ${Math.abs(size) === palest ? 12 : 70}%, transparent)`,
  });
  return {
    option: ({ width }) => {
      const names = Math.min(width / 3, widestOf(down.labels) + 8);
      const room = (width - names - 16) / across.values.length;
      const bare = { axisLine: { show: false } };
      return {
        grid: { ...plotArea, top: 0, right: 2 },
        xAxis: { ...categoryAxis(across, room - 4), ...bare },
        yAxis: { ...categoryAxis(down, Math.max(30, names)), ...bare, inverse: true },
        visualMap: { type: "continuous", show: false, min: 0, max: 1, inRange: { opacity: [0.08, 0.72] } },
        series: [
          {
            type: "heatmap",
            data: cells,
            itemStyle: { borderColor: "var(--surface)", borderWidth: room > 8 ? 2 : 0, borderRadius: 4 },
            label: {
              ...smallText,
              show: widestOf(labels) + 4 < room,
              color: "var(--text)",
              opacity: 1,
              formatter: ({ dataIndex }) => labels[dataIndex]!,
            },
          },
        ],
      };
    },
    legend: least < most ? [end(least), end(most)] : [],
    leastHeight: 24 + 18 * down.values.length,
    count: rows.length,
    markAt: (index) => markOf(data, rows[index]!),
  };
}

export const heatmap: ChartKind = {
  icon: Grid3x3,
  dimensions: [2, 2],
  measures: [1, 1],
  merit: () => 6,
  draw: drawHeatmap,
};
