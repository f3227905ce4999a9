import type { EChartsOption } from "echarts";
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Grain, MeasureChoice } from "../api/types";
import type { ChartData } from "./data";
import type { Cell, ChartProps } from "./props";
import type { Shape } from "./shape";

/** A line of a tooltip or a legend. */
export interface Entry {
  label: string;
  text?: string;
  colour?: string;
  isDashed?: boolean;
  isFaded?: boolean;
  /** What a click on it selects. */
  cell?: Cell;
}

/** What is under the pointer. */
export interface Mark {
  title: string;
  entries: Entry[];
  /** Missing where no criterion names its rows, as for "Other". */
  cell?: Cell;
  measure: MeasureChoice;
}

export interface Size {
  width: number;
  height: number;
}

export interface Drawing {
  option: (size: Size) => EChartsOption;
  legend: Entry[];
  hasLegendBeside?: boolean;
  /** It scrolls in a tile that is lower. */
  leastHeight?: number;
  /** An axis of categories, each of which is pointed at across the whole chart. */
  bands?: "x" | "y";
  /** The bands' periods, if they follow each other in time. */
  timeline?: { name: string; grain: Grain; starts: string[] };
  /** How many indexes `markAt` takes. */
  count: number;
  markAt: (index: number, series?: number) => Mark | undefined;
}

/** Why an answer is shown as a table instead. */
export type Refusal = "tooManySeries" | "tooManyMarks";

export type ViewProps = ChartProps & { data: ChartData };

type Range = [least: number, most: number];

export type ChartKind = {
  icon: LucideIcon;
  dimensions: Range;
  measures: Range;
  /** Whether its measures may be other than numbers. */
  takesText?: boolean;
  misfit?: (shape: Shape) => "needsStages" | "needsTwoMeasures" | false;
  /** How well it suits a shape that fits it, from 0 to 10. */
  merit: (shape: Shape) => number;
} & ({ draw: (data: ChartData) => Drawing | Refusal } | { View: ComponentType<ViewProps> });
