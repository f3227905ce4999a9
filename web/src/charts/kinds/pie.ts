import { PieChart } from "echarts/charts";
import { use as install } from "echarts/core";
import { ChartPie } from "lucide-react";
import { COLOURS, FADED } from "../colours";
import { cellAt, coloursOf, isFaded, markOf, OTHER, sizeOf, type ChartData } from "../data";
import type { ChartKind, Drawing } from "../kind";
import { drawPlot } from "../plot";

install(PieChart);

function drawPie(data: ChartData): Drawing {
  const { rows, dimensions } = data;
  const subject = data.subjects[0]!;
  const share = subject.remarks.find(({ choice }) => choice.share && !choice.shift);
  const colours = coloursOf(
    rows.map((row) => row[0]),
    data.palette,
  );
  const slices = rows.map((row, place) => ({
    value: sizeOf(row, subject) ?? 0,
    itemStyle: { color: colours[place], opacity: isFaded(data, row) ? FADED : 1 },
  }));
  return {
    option: () => ({
      series: [
        {
          type: "pie",
          radius: ["58%", "94%"],
          data: slices,
          label: { show: false },
          stillShowZeroSum: false,
          itemStyle: { borderColor: "var(--surface)", borderWidth: 2, borderRadius: 4 },
        },
      ],
    }),
    legend: rows.map((row, place) => ({
      label: dimensions[0]!.show(row[0]),
      text: share ? share.show(row[share.index]) : subject.brief(row[subject.index]),
      colour: colours[place],
      isFaded: isFaded(data, row),
      cell: cellAt(dimensions, row),
    })),
    hasLegendBeside: true,
    count: rows.length,
    markAt: (index) => markOf(data, rows[index]!),
  };
}

/** Values below zero, or more of them than there are colours, are drawn as bars. */
export const pie: ChartKind = {
  icon: ChartPie,
  dimensions: [1, 1],
  measures: [1, 1],
  merit: ({ hasTime }) => (hasTime ? 0 : 6),
  draw: (data) => {
    const isNegative = data.rows.some((row) => (sizeOf(row, data.subjects[0]!) ?? 0) < 0);
    const isMany = data.rows.filter((row) => row[0] !== OTHER).length > COLOURS;
    return isNegative || isMany ? drawPlot(data, { marks: () => "bar", mayLie: true }) : drawPie(data);
  },
};
