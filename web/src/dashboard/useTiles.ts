import { keepPreviousData, useQuery, type QueryKey } from "@tanstack/react-query";
import type { Dashboard, Schemas } from "../api/types";
import { readUrlState, setUrlState, useUrlState } from "../routing/location";
import type { View } from "./criteria";
import { selectionsOf } from "./picks";

/** The tiles' answers come with the dashboard that they answer, since it may be published anew at any time. */
export type Ask = (
  request: Schemas["DashboardRequest"],
  signal: AbortSignal,
) => Promise<Schemas["DashboardAnswer"] & { dashboard: Dashboard }>;

export const presentView = (): View => ({
  criteria: readUrlState("criteria", []),
  picks: readUrlState("picks", []),
});

export function changeView(change: Partial<View>): void {
  const entries = Object.entries(change).map(
    ([key, list]) => [key, list.length > 0 ? list : undefined] as const,
  );
  setUrlState(Object.fromEntries(entries));
}

/** The view in the URL, and its answer. The request needs nothing else, so it goes out at once. */
export function useTiles(queryKey: QueryKey, ask: Ask) {
  const [criteria] = useUrlState<View["criteria"]>("criteria", []);
  const [picks] = useUrlState<View["picks"]>("picks", []);
  const view = { criteria, picks };
  const request = { criteria, selections: selectionsOf(picks) };
  const query = useQuery({
    queryKey: [...queryKey, view],
    queryFn: async ({ signal }) => ({ ...(await ask(request, signal)), view }),
    placeholderData: keepPreviousData,
    // A view that was seen before is shown at once, and asked for again behind it.
    staleTime: 0,
  });
  return { view, query };
}
