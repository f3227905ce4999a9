import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Criterion, Field, Grain, Model } from "../api/types";
import { criteriaOn, replaceField } from "../filters/selection";
import { setUrlState, useUrlState } from "../routing/location";
import {
  clockRangeIn,
  closedRange,
  grainsFor,
  previousPeriod,
  usualGrain,
  zoomedRange,
  type Extent,
} from "./timeRange";
import { ask } from "./useAnswer";

/** All but the first are shifts as the server takes them. */
export const comparisons = [
  "previous period",
  "1 year",
  "end of previous day",
  "end of previous month",
  "end of previous quarter",
  "end of previous year",
] as const;
export type Compared = (typeof comparisons)[number];

interface Zoom {
  range: Criterion[];
  grain?: Grain;
}

/** Null if the range has no data. */
async function findExtent(model: string, time: string, range: Criterion[], signal: AbortSignal) {
  const dimensions = [{ name: time, grain: "day" as const }];
  const end = async (descending: boolean) => {
    const query = { model, dimensions, criteria: range, orderBy: [{ fieldId: time, descending }], limit: 1 };
    return ((await ask(query, signal)).answer.rows[0]?.[0] as string | null | undefined)?.slice(0, 10);
  };
  const [first, last] = await Promise.all([end(false), end(true)]);
  return first && last ? ({ first, last } satisfies Extent) : null;
}

export type Timeline = NonNullable<ReturnType<typeof useTimeline>>;

/** The range, grain, zoom and comparison. Undefined for a model with no time. */
export function useTimeline(model: Model, criteria: Criterion[]) {
  const field: Field | undefined = model.dimensions.find(({ fieldId }) => fieldId === model.time);
  const range = field ? criteriaOn(criteria, field.fieldId) : [];
  const [wantedGrain, setGrain] = useUrlState<Grain | undefined>("grain", undefined);
  const [wanted] = useUrlState<Compared | undefined>("compare", undefined);
  const [zooms] = useUrlState<Zoom[]>("zoomedFrom", []);
  // The other criteria are left out, so that a click on a value keeps the grain and need not wait for this.
  const extent = useQuery({
    queryKey: ["explore", "extent", model.name, range],
    queryFn: ({ signal }) => findExtent(model.name, field!.fieldId, range, signal),
    enabled: field !== undefined,
    placeholderData: keepPreviousData,
  });
  if (!field) return undefined;

  const { fieldId, type } = field;
  // The last range's extent keeps the controls still, but nothing is asked or set by it.
  const days = extent.isPlaceholderData ? undefined : extent.data;
  const withRange = (next: Criterion[]) => replaceField(criteria, fieldId, next);
  const previous = previousPeriod(range);
  const compared = previous && wanted;
  const byClock = clockRangeIn(range);
  const grains = extent.data ? grainsFor(type, extent.data) : [];
  const chosenGrain = grains.find((grain) => grain === wantedGrain);
  const automaticGrain = extent.data ? usualGrain(type, extent.data) : undefined;
  return {
    field,
    range,
    extent,
    grains,
    chosenGrain,
    automaticGrain,
    grain: days ? (chosenGrain ?? automaticGrain) : undefined,
    setGrain,
    compared: compared as Compared | undefined,
    shift: compared === "previous period" ? previous : compared,
    canCompare: Boolean(previous ?? days),
    compare(compare: Compared | undefined) {
      const closed = compare && !previous && days && closedRange(fieldId, range, days);
      setUrlState({ compare, ...(closed && { criteria: withRange([closed]) }) });
    },
    /** Set if a range that counts from the clock has no data, as when the data is not of today. */
    followData:
      days === null && byClock
        ? () => setUrlState({ criteria: withRange([{ ...byClock, anchor: "data" }]) })
        : undefined,
    isZoomed: zooms.length > 0,
    zoomIn: (first: string, last: string, { grain }: { grain: Grain }) => {
      if (!days) return;
      const zoomed = zoomedRange({ fieldId, grain, first, last }, range, days);
      const zoomedFrom = [...zooms, { range, grain: chosenGrain }];
      setUrlState({ criteria: withRange([zoomed]), grain: undefined, zoomedFrom });
    },
    zoomOut() {
      const { range, grain } = zooms.at(-1)!;
      const zoomedFrom = zooms.length > 1 ? zooms.slice(0, -1) : undefined;
      setUrlState({ criteria: withRange(range), grain, zoomedFrom });
    },
  };
}
