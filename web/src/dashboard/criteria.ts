import type { Criterion, Dashboard } from "../api/types";
import { criteriaOn, everything, fieldIdsIn, isEverything, replaceField } from "../filters/selection";
import { criterionOf, type TilePick } from "./picks";

/** How a reader has narrowed a dashboard. `criteria` has only what differs from the filters' defaults. */
export interface View {
  criteria: Criterion[];
  picks: TilePick[];
}

/** As on the server, a default stands in where no criterion names its field. */
export function withDefaults({ filters }: Dashboard, criteria: Criterion[]): Criterion[] {
  const named = criteria.flatMap(fieldIdsIn);
  const defaults = filters.flatMap((filter) => (named.includes(filter.name) ? [] : (filter.default ?? [])));
  return [...criteria, ...defaults].filter((criterion) => !isEverything(criterion));
}

/** The reverse: leaves out a default that is in force, and lifts one that has been cleared. */
export function withoutDefaults({ filters }: Dashboard, inForce: Criterion[]): Criterion[] {
  return filters.reduce((criteria, filter) => {
    if (!filter.default) return criteria;
    const own = criteriaOn(criteria, filter.name);
    if (own.length === 0) return [...criteria, everything(filter.name)];
    const isDefault = JSON.stringify(own) === JSON.stringify([filter.default]);
    return isDefault ? replaceField(criteria, filter.name, []) : criteria;
  }, inForce);
}

/** What narrows a tile besides its own criteria, in the names of the dashboard's model. */
export function criteriaAround(dashboard: Dashboard, { criteria, picks }: View, place: number): Criterion[] {
  const { selectedBy } = dashboard.tiles[place]!;
  const narrowing = picks.filter(({ tile, name }) => tile !== place && selectedBy.includes(name));
  return [...withDefaults(dashboard, criteria), ...narrowing.map(criterionOf)];
}
