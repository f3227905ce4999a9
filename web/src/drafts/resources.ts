import { queryOptions } from "@tanstack/react-query";
import { queryClient } from "../api/cache";
import { api, ApiError } from "../api/client";
import type { Schemas } from "../api/types";

export type ResourceState = Schemas["ResourceState"];
export type ResourceId = Pick<ResourceState, "kind" | "name">;
export type ResourceDocument = Schemas["ResourceDocument"];
export type SavedDraft = Schemas["Draft"];
export type Problem = SavedDraft["problems"][number];

export interface Resource {
  state: ResourceState;
  published?: ResourceDocument;
  draft?: SavedDraft;
}

export const resourcesQuery = (kind?: ResourceId["kind"]) =>
  queryOptions({
    queryKey: ["resources", kind],
    queryFn: async ({ signal }) => (await api("get", "/resources", { query: { kind }, signal })).resources,
  });

export const versionQuery = (id: ResourceId, version: number) =>
  queryOptions({
    queryKey: ["version", id, version],
    queryFn: async ({ signal }) => {
      const path = { ...id, version };
      return (
        (await api("get", "/resources/{kind}/{name}/versions/{version}", { path, signal })).document ?? {}
      );
    },
    staleTime: "static",
  });

export const hasCode = (error: unknown, code: ApiError["code"]): boolean =>
  error instanceof ApiError && error.code === code;

export async function readResource(path: ResourceId): Promise<Resource> {
  const { document: published, ...state } = await api("get", "/resources/{kind}/{name}", { path });
  const draft = state.hasDraft ? await api("get", "/resources/{kind}/{name}/draft", { path }) : undefined;
  return { state, published, draft };
}

export const saveDraft = (
  path: ResourceId,
  body: { revision: number; baseVersion: number; document: ResourceDocument },
): Promise<SavedDraft> => api("put", "/resources/{kind}/{name}/draft", { path, body });

export const deleteDraft = (path: ResourceId, revision: number): Promise<unknown> =>
  api("delete", "/resources/{kind}/{name}/draft", { path, query: { revision } });

/** Any answer may rest on a resource that has changed. */
export const forgetAnswers = (): void => void queryClient.invalidateQueries();

export async function publishDraft(path: ResourceId, revision: number, note: string): Promise<ResourceState> {
  const state = await api("post", "/resources/{kind}/{name}/publish", { path, body: { revision, note } });
  forgetAnswers();
  return state;
}
