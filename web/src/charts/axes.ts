import { BarChart } from "echarts/charts";
import { GridSimpleComponent } from "echarts/components";
import { use as install } from "echarts/core";
import type { Measure } from "./data";

install([GridSimpleComponent, BarChart]);

export const smallText = { color: "var(--text-muted)", fontSize: 11.5 };

/** The labels are kept inside these margins. */
export const plotArea = { left: 2, right: 8, top: 10, bottom: 2, outerBoundsMode: "same" } as const;

/** Roughly, in pixels. */
export const widthOf = (label: string): number =>
  6.5 * (label.length + (label.match(/[\u2e80-\uffff]/g)?.length ?? 0));

export const widestOf = (labels: string[]): number =>
  labels.reduce((widest, label) => Math.max(widest, widthOf(label)), 0);

/** `room` is the width of a label. Every name is shown while a few letters of each fit, and every period while it fits whole. */
export function categoryAxis(
  { labels, isChronological }: { labels: string[]; isChronological?: boolean },
  room: number,
) {
  const showsAll = isChronological ? room > 30 && room > widestOf(labels) : room >= 30;
  return {
    type: "category",
    data: labels,
    axisLine: { lineStyle: { color: "var(--border-strong)" } },
    axisTick: { show: false },
    axisLabel: {
      ...smallText,
      interval: showsAll ? 0 : "auto",
      width: showsAll ? room : 130,
      overflow: "truncate",
      ellipsis: "…",
      textMargin: [0, showsAll ? 0 : 8] as number[],
      hideOverlap: !showsAll,
    },
  } as const;
}

/** `length` is the axis's, in pixels. */
export function valueAxis(measure: Measure, length: number) {
  return {
    type: "value",
    splitNumber: Math.min(5, Math.max(2, Math.round(length / 70))),
    minInterval: measure.field.type === "integer" ? 1 : 0,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { ...smallText, hideOverlap: true, formatter: (value: number) => measure.tick(value) },
    splitLine: { lineStyle: { color: "var(--border)" } },
  } as const;
}
