import type { Criterion, Field, Query, SortKey } from "../api/types";
import { selectionIn, withoutField } from "../filters/selection";
import { measureId, type Measure } from "../query/choices";
import { setUrlState, useUrlState } from "../routing/location";
import { isNumeric } from "../values/types";
import { withComparison, type Exploration } from "./exploration";

interface Rank {
  by?: string;
  change?: Measure["change"];
  ascending?: boolean;
  share?: boolean;
}

// Averages and ratios are doubles, and have no whole to be a share of.
const isUsuallyShared = ({ type, format }: Field): boolean =>
  type !== "double" && format?.style !== "percent";

/** How all the leaderboards are ordered, and the columns that they have. */
export function useRanking({ model, measures, shift }: Exploration) {
  const [rank] = useUrlState<Rank>("rank", {});
  // The full table drops its own order.
  const setRank = (next: Rank) => setUrlState({ rank: next, sort: undefined });
  const field = model.measures.find(({ fieldId }) => fieldId === rank.by) ?? measures[0];
  const canShare = field !== undefined && isNumeric(field.type);
  const showsShare = canShare && (rank.share ?? (!shift && isUsuallyShared(field)));
  const columns = field ? withComparison(field, shift) : [];
  if (showsShare) columns.splice(1, 0, { name: field.fieldId, share: true });
  const key = columns.find(({ change }) => change === rank.change) ?? columns[0];
  const orderBy: SortKey[] = key ? [{ fieldId: measureId(key), descending: !rank.ascending }] : [];
  return {
    field,
    columns,
    orderBy,
    canShare,
    showsShare,
    isAscending: Boolean(rank.ascending),
    rankBy: (by: string) => setRank({ by, ascending: rank.ascending }),
    showShare: (share: boolean) => setRank({ ...rank, share }),
    reverse: () => setRank({ ...rank, ascending: !rank.ascending || undefined }),
    sortBy: ({ change }: Measure) =>
      setRank({ ...rank, change, ascending: (change === key?.change && !rank.ascending) || undefined }),
  };
}

export type Ranking = ReturnType<typeof useRanking>;

/** A dimension's own chosen values do not narrow it, so that others can still be chosen. */
export const criteriaAround = (criteria: Criterion[], fieldId: string): Criterion[] =>
  selectionIn(criteria, fieldId) ? withoutField(criteria, fieldId) : criteria;

export const rankingQuery = ({ model, criteria }: Exploration, ranking: Ranking, fieldId: string): Query => ({
  model: model.name,
  dimensions: [fieldId],
  measures: ranking.columns,
  criteria: criteriaAround(criteria, fieldId),
  orderBy: ranking.orderBy,
});
