import type { BarSeriesOption, EChartsOption, LineSeriesOption } from "echarts";
import { LineChart } from "echarts/charts";
import { use as install } from "echarts/core";
import type { DimensionColumn } from "../query/columns";
import { variationLabel } from "../query/labels";
import { categoryAxis, plotArea, smallText, valueAxis, widestOf } from "./axes";
import { acrossFirst, categoriesOf, timelineOf, type Categories } from "./categories";
import { FADED, OTHER_COLOUR } from "./colours";
import { cellAt, entryOf, isFaded, isPicked, sizeOf, type ChartData, type Subject } from "./data";
import type { Drawing, Entry, Mark, Refusal, Size } from "./kind";
import { messages } from "./messages";
import { needsOwnAxis, seriesOf, type Series } from "./series";

install(LineChart);

const MOST_BARS = 3000;
const MOST_NAMED_BARS = 500;

/** What sets one chart of categories and values apart from the others. */
export interface PlotStyle {
  /** For the subject in this place. */
  marks: (subject: number) => "line" | "area" | "bar";
  isStacked?: boolean;
  /** Whether bars may lie down, to make room for their names. */
  mayLie?: boolean;
  subjects?: Subject[];
  isOnRight?: (subject: number) => boolean;
}

interface Plot {
  data: ChartData;
  style: PlotStyle;
  categories: Categories;
  split: DimensionColumn | undefined;
  series: Series[];
  /** By subject. */
  isOnRight: boolean[];
  lies: boolean;
}

const stackOf = ({ style }: Plot, { isEarlier, measure }: Series) =>
  style.isStacked ? (isEarlier ? measure.choice.shift : "present") : undefined;

function lineOf(plot: Plot, series: Series): LineSeriesOption {
  const { data, categories, split, style } = plot;
  const sizes = series.rows.map((row) => sizeOf(row, series.measure));
  const isDim = split !== undefined && isPicked(data.selected, split, series.value) === false;
  const opacity = isDim ? FADED : series.isEarlier ? 0.6 : 1;
  // A point between two gaps has no line to show it.
  const points = sizes.map((value, at) => {
    const isAlone = value !== null && (sizes[at - 1] ?? null) === null && (sizes[at + 1] ?? null) === null;
    const isChosen = isPicked(data.selected, categories.column, categories.values[at]) && sizes.length < 500;
    return isAlone || isChosen ? { value, symbol: "circle", symbolSize: isChosen ? 9 : 5 } : value;
  });
  const isFilled = style.marks(series.subject) === "area" && !series.isEarlier;
  return {
    type: "line",
    data: points,
    symbol: "none",
    showSymbol: points.some((point, at) => point !== sizes[at]),
    showAllSymbol: true,
    triggerEvent: "line",
    itemStyle: { opacity },
    lineStyle: {
      width: series.isEarlier || sizes.length > 120 ? 1.5 : 2.25,
      type: series.isEarlier ? [5, 4] : "solid",
      join: "round",
      opacity,
    },
    areaStyle: isFilled ? { opacity: opacity * 0.14 } : undefined,
  };
}

function barsOf(plot: Plot, series: Series): BarSeriesOption {
  const { data, style, lies } = plot;
  const { measure, rows } = series;
  const opacity = series.isEarlier ? 0.4 : 1;
  return {
    type: "bar",
    stack: stackOf(plot, series),
    data: rows.map((row) => ({
      value: sizeOf(row, measure),
      itemStyle: {
        opacity: row && isFaded(data, row) ? opacity * FADED : opacity,
        color: row && !plot.split && !cellAt(data.dimensions, row) ? OTHER_COLOUR : series.colour,
      },
    })),
    barMaxWidth: lies ? 20 : 44,
    barGap: "8%",
    barCategoryGap: "30%",
    itemStyle: { borderRadius: style.isStacked ? 0 : 2.5 },
    label: {
      ...smallText,
      show: lies && !style.isStacked,
      position: "right",
      opacity: 1,
      formatter: ({ dataIndex }) => measure.brief(rows[dataIndex]?.[measure.index] ?? null),
    },
  };
}

function optionOf(plot: Plot, { width, height }: Size): EChartsOption {
  const { categories, style, isOnRight } = plot;
  const series = plot.series.map((each) => ({
    ...(style.marks(each.subject) === "bar" ? barsOf(plot, each) : lineOf(plot, each)),
    color: each.colour,
    yAxisIndex: Number(isOnRight[each.subject]),
  }));
  const { measure } = plot.series[0]!;
  if (plot.lies) {
    const names = categoryAxis(categories, Math.max(40, width * 0.34));
    return {
      grid: { ...plotArea, top: 0, right: style.isStacked ? 12 : 60 },
      xAxis: {
        ...valueAxis(measure, width / 2),
        ...(!style.isStacked && { show: false, max: ({ max }) => Math.max(0, max) || null }),
      },
      yAxis: { ...names, inverse: true, axisLabel: { ...names.axisLabel, color: "var(--text)" } },
      series,
    };
  }
  const axisOn = (isRight: boolean) => {
    const own = plot.series.filter(({ subject }) => isOnRight[subject] === isRight);
    // A bar or an area is read by its size, so it starts at zero. A line is read by its slope.
    const scale = own.every(({ subject }) => style.marks(subject) === "line");
    return own[0] ? [{ ...valueAxis(own[0].measure, height), scale }] : [];
  };

  return {
    grid: plotArea,
    xAxis: categoryAxis(categories, (width - 60) / categories.values.length - 4),
    yAxis: [...axisOn(false), ...axisOn(true).map((axis) => ({ ...axis, splitLine: { show: false } }))],
    series,
  };
}

function markAt({ data, categories, series }: Plot, index: number, place?: number): Mark | undefined {
  const present = series.filter(({ rows }) => rows[index]);
  if (present.length === 0) return undefined;
  const pointed = place !== undefined && series[place]?.rows[index] ? series[place] : undefined;
  const entries = present.flatMap((each): Entry[] => {
    const row = each.rows[index]!;
    const { label, colour, isEarlier: isDashed } = each;
    const remarks = each.remarks.map((remark) => ({
      ...entryOf(remark, row),
      label: variationLabel(remark.choice, data.language),
    }));
    return [{ ...entryOf(each.measure, row), label, colour, isDashed }, ...remarks];
  });
  const { rows, measure } = pointed ?? present[0]!;
  const cell = cellAt(pointed ? data.dimensions : [categories.column], rows[index]!);
  return { title: categories.labels[index]!, entries, cell, measure: measure.choice };
}

function legendOf({ data, split, series, isOnRight }: Plot): Entry[] {
  if (series.length === 1 && !split) return [];
  return series
    .filter((each) => !(split && each.isEarlier))
    .map(({ label, colour, isEarlier, subject, value, rows }) => ({
      label: isOnRight[subject] ? messages[data.language].rightAxis(label) : label,
      colour,
      isDashed: isEarlier,
      isFaded: split && isPicked(data.selected, split, value) === false,
      cell: split && cellAt([split], rows.find(Boolean)!),
    }));
}

/** The server does not narrow a tile by its own picks, so a range that was dragged on it is cut out here. */
function zoomed(data: ChartData): ChartData {
  const ranges = data.selected.filter(({ isRange }) => isRange);
  const rows = data.rows.filter((row) => !isFaded({ ...data, selected: ranges }, row));
  const selected = data.selected.filter(({ isRange }) => !isRange);
  return rows.length > 0 ? { ...data, rows, selected } : data;
}

/** Categories along one axis, and lines or bars along the other. */
export function drawPlot(whole: ChartData, style: PlotStyle): Drawing | Refusal {
  const data = zoomed(whole);
  const { subjects = data.subjects, isStacked } = style;
  const [across, split] = acrossFirst(data);
  const categories = categoriesOf(data, across, style.mayLie);
  const series = seriesOf(data, subjects, categories, split);
  if (!series) return "tooManySeries";
  const count = categories.values.length;
  const bars = count * series.filter(({ subject }) => style.marks(subject) === "bar").length;
  if (bars > MOST_BARS || (bars > 0 && !categories.isChronological && count > MOST_NAMED_BARS)) {
    return "tooManyMarks";
  }
  const isOnRight = subjects.map(
    (subject, place) =>
      style.isOnRight?.(place) ?? (!isStacked && needsOwnAxis(data.rows, subjects[0]!, subject)),
  );
  const isCrowded = count > 8 || count * widestOf(categories.labels) > 300;
  const lies = Boolean(style.mayLie) && !categories.isChronological && !isOnRight.includes(true) && isCrowded;
  const plot = { data, style, categories, split, series, isOnRight, lies };
  const abreast = new Set(series.map((each, place) => stackOf(plot, each) ?? place)).size;
  return {
    option: (size) => optionOf(plot, size),
    legend: legendOf(plot),
    leastHeight: lies ? count * (6 + 14 * abreast) : undefined,
    bands: lies ? "y" : "x",
    timeline: timelineOf(categories),
    count,
    markAt: (index, place) => markAt(plot, index, place),
  };
}
