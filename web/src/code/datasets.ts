import { queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { resourcesQuery } from "../drafts/resources";

export type Dataset = Schemas["Dataset"];

const staleTime = 30_000;

/** One that the server has not read yet has no `fields` here. */
export const datasetsQuery = queryOptions({
  queryKey: ["datasets"],
  queryFn: async ({ signal }) => (await api("get", "/datasets", { signal })).datasets,
  staleTime,
});

export const datasetQuery = (name: string) =>
  queryOptions({
    queryKey: ["datasets", name],
    queryFn: ({ signal }) => api("get", "/datasets/{name}", { path: { name }, signal }),
    staleTime,
  });

/** The names of the project's own functions. */
export function useProjectFunctions(): string[] {
  const { data = [] } = useQuery(resourcesQuery("function"));
  return data.filter(({ archived, version }) => version > 0 && !archived).map(({ name }) => name);
}
