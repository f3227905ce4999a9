import { ScatterChart } from "echarts/charts";
import { use as install } from "echarts/core";
import { ChartScatter } from "lucide-react";
import type { Row } from "../../query/columns";
import { plotArea, smallText, valueAxis } from "../axes";
import { colourAt, COLOURS, FADED } from "../colours";
import { cellAt, coloursOf, isFaded, isPicked, keyOf, markOf, sizeOf, valuesOf } from "../data";
import type { ChartData, Subject } from "../data";
import type { ChartKind, Drawing, Refusal } from "../kind";

install(ScatterChart);

const MOST_POINTS = 5000;

function namedAxis(measure: Subject, length: number) {
  const name = { name: measure.label, nameLocation: "middle", nameTextStyle: smallText } as const;
  return { ...valueAxis(measure, length), ...name, scale: true };
}

function drawScatter(data: ChartData): Drawing | Refusal {
  const { rows } = data;
  const [x, y, weight] = data.subjects as [Subject, Subject, Subject?];
  const split = data.dimensions[1];
  const values = split ? valuesOf(rows, split) : [];
  if (rows.length > MOST_POINTS) return "tooManyMarks";
  if (values.length > COLOURS) return "tooManySeries";
  const colours = new Map(coloursOf(values, data.palette).map((colour, at) => [keyOf(values[at]), colour]));
  const weightOf = (row: Row) => Math.abs((weight && sizeOf(row, weight)) ?? 0);
  const heaviest = Math.max(...rows.map(weightOf));
  const plainSize = rows.length > 300 ? 5 : 10;
  const points = rows.map((row) => ({
    value: [sizeOf(row, x) ?? "-", sizeOf(row, y) ?? "-"],
    symbolSize: heaviest > 0 ? Math.max(4, 32 * Math.sqrt(weightOf(row) / heaviest)) : plainSize,
    itemStyle: {
      color: split ? colours.get(keyOf(row[1])) : colourAt(0),
      opacity: 0.8 * (isFaded(data, row) ? FADED : 1),
    },
  }));
  return {
    option: ({ width, height }) => ({
      grid: { ...plotArea, right: 16 },
      xAxis: namedAxis(x, width / 1.5),
      yAxis: namedAxis(y, height),
      series: [{ type: "scatter", data: points }],
    }),
    legend: values.map((value) => ({
      label: split!.show(value),
      colour: colours.get(keyOf(value)),
      isFaded: isPicked(data.selected, split!, value) === false,
      cell: cellAt([split!], [null, value]),
    })),
    count: rows.length,
    markAt: (index) => markOf(data, rows[index]!),
  };
}

/** A point for each row. A third measure is its area, and a second dimension its colour. */
export const scatter: ChartKind = {
  icon: ChartScatter,
  dimensions: [1, 2],
  measures: [2, 3],
  merit: () => 5,
  draw: drawScatter,
};
