import type { Chart, Comparison, Query, SortKey } from "../api/types";
import type { Place } from "../dashboard/layout";
import { flagOf, isMap, keysOf, listOf } from "../drafts/documents";
import { readFormat, type WrittenFormat } from "./formats";

// A draft's scalars are all text, and it may be faulty. These read what the builder needs of it, and keep
// every other key. Only a tile or a filter that is changed is written back as it was read.

export interface DashboardDocument {
  label?: string;
  model?: string;
  filters?: unknown;
  tiles?: unknown;
}

export interface TileDocument extends Partial<Query> {
  chart: Chart;
  label?: string;
  text?: string;
  layout?: Place;
  formats?: Record<string, ReturnType<typeof readFormat>>;
}

export interface FilterDocument {
  name: string;
  default?: Omit<Comparison, "fieldId">;
}

export const mostTiles = 100;

export const charts = [
  ...["number", "line", "area", "bar", "stacked", "combined", "pie"],
  ...["scatter", "heatmap", "funnel", "table", "pivot", "text"],
] as Chart[];

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Without the keys that say nothing. */
export function pruned<T extends object>(map: T): T {
  const isEmpty = (value: unknown) =>
    value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(map).filter(([, value]) => !isEmpty(value))) as T;
}

const flagged = (value: unknown): unknown => flagOf(value) ?? value;
const numberOf = (value: unknown): number | undefined =>
  value === undefined || value === null ? undefined : Number(value);

const withFlag = (item: unknown, key: string): unknown =>
  isMap(item) && key in item ? { ...item, [key]: flagged(item[key]) } : item;

const namedIn = (list: unknown): unknown[] =>
  listOf(list).filter((item) => typeof (isMap(item) ? item.name : item) === "string");

function placeOf(layout: unknown): Place | undefined {
  if (!isMap(layout)) return undefined;
  const place = { x: Number(layout.x), y: Number(layout.y), w: Number(layout.w), h: Number(layout.h) };
  const isSound = Object.values(place).every((value) => Number.isInteger(value) && value >= 0);
  return isSound && place.w > 0 && place.h > 0 ? place : undefined;
}

export function readTile(written: unknown): TileDocument {
  const tile = keysOf(written);
  const formats = Object.entries(keysOf(tile.formats)).filter(([, each]) => isMap(each));
  const { top } = tile;
  return pruned({
    ...tile,
    chart: charts.find((chart) => chart === textOf(tile.chart)?.toLowerCase()) ?? "table",
    label: textOf(tile.label),
    text: textOf(tile.text),
    model: textOf(tile.model),
    dimensions: namedIn(tile.dimensions),
    measures: namedIn(tile.measures).map((measure) => withFlag(measure, "share")),
    criteria: listOf(tile.criteria).filter(isMap),
    orderBy: listOf(tile.orderBy)
      .filter(isMap)
      .map((key) => withFlag(key, "descending") as SortKey),
    limit: numberOf(tile.limit),
    totals: flagged(tile.totals),
    top: isMap(top) ? withFlag({ ...top, count: numberOf(top.count) ?? 10 }, "descending") : undefined,
    formats: Object.fromEntries(formats.map(([id, format]) => [id, readFormat(format as WrittenFormat)])),
    layout: placeOf(tile.layout),
  }) as TileDocument;
}

export const tilesOf = (document: DashboardDocument): TileDocument[] => listOf(document.tiles).map(readTile);

export const filtersOf = (document: DashboardDocument): FilterDocument[] =>
  namedIn(document.filters).map((filter) =>
    typeof filter === "string" ? { name: filter } : (filter as FilterDocument),
  );

export const defaultOf = (filter: FilterDocument): Comparison | undefined =>
  isMap(filter.default) ? { fieldId: filter.name, ...filter.default } : undefined;

export const defaultsOf = (document: DashboardDocument): Comparison[] =>
  filtersOf(document).flatMap((filter) => defaultOf(filter) ?? []);

/** A choice or a filter that has only a name is written as that name. */
export function briefly<T extends { name: string }>(choice: T): T | string {
  const kept = pruned(choice);
  return Object.keys(kept).length === 1 ? kept.name : kept;
}

function withFilters(document: DashboardDocument, filters: FilterDocument[]): DashboardDocument {
  return pruned({ ...document, filters: filters.map(briefly) });
}

export function withFilter(document: DashboardDocument, name: string): DashboardDocument {
  const filters = filtersOf(document);
  return filters.some((each) => each.name === name)
    ? document
    : withFilters(document, [...filters, { name }]);
}

export function withDefault(document: DashboardDocument, name: string, criterion?: Comparison) {
  const { fieldId, dataSetId, ...byDefault } = criterion ?? {};
  const change = (filter: FilterDocument) =>
    filter.name === name ? ({ ...filter, default: byDefault } as FilterDocument) : filter;
  return withFilters(document, filtersOf(withFilter(document, name)).map(change));
}

export function withoutFilter(document: DashboardDocument, name: string): DashboardDocument {
  const others = filtersOf(document).filter((filter) => filter.name !== name);
  return withFilters(document, others);
}

/** Undefined for a tile that has nothing to ask. */
export function queryOf(tile: TileDocument, dashboardModel: string): Query | undefined {
  const { model = dashboardModel, dimensions, measures, criteria, orderBy, limit, totals, top } = tile;
  if (tile.chart === "text" || !(dimensions ?? measures)) return undefined;
  return pruned({ model, dimensions, measures, criteria, orderBy, limit, totals, top });
}
