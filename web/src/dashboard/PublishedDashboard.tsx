import { queryOptions, useQuery } from "@tanstack/react-query";
import { queryClient } from "../api/cache";
import { api, ApiError } from "../api/client";
import type { QueryAnswer, Tile } from "../api/types";
import { language } from "../i18n/language";
import { ErrorState } from "../ui/States";
import { DashboardView } from "./DashboardView";
import { messages } from "./messages";
import type { Ask } from "./useTiles";

export const dashboardQuery = (name: string) =>
  queryOptions({
    queryKey: ["dashboards", name],
    queryFn: () => api("get", "/dashboards/{name}", { path: { name } }),
  });

function isAnswerTo({ query }: Tile, answer: QueryAnswer | undefined): boolean {
  const choices = [...(query?.dimensions ?? []), ...(query?.measures ?? [])];
  const names = choices.map((choice) => (typeof choice === "string" ? choice : choice.name));
  return answer?.headers.map((header) => header.fieldName).join() === names.join();
}

/** It calls only routes that the dashboard's embed token reaches, unless a tile offers rows or an export. */
export function PublishedDashboard({ name }: { name: string }) {
  const { data, error, refetch } = useQuery(dashboardQuery(name));
  const ask: Ask = async (body, signal) => {
    const [answer, dashboard] = await Promise.all([
      api("post", "/dashboards/{name}", { path: { name }, body, signal }),
      queryClient.fetchQuery({ ...dashboardQuery(name), staleTime: 0 }),
    ]);
    if (dashboard.tiles.every((tile, place) => isAnswerTo(tile, answer.tiles[place]))) {
      return { ...answer, dashboard };
    }
    throw new ApiError("conflict", messages[language.get()].changed);
  };
  if (error && !data) return <ErrorState error={error} onRetry={() => void refetch()} />;
  return <DashboardView dashboard={data} queryKey={["tiles", name]} ask={ask} />;
}
