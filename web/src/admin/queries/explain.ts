import { api } from "../../api/client";
import type { Query, Schemas } from "../../api/types";
import { parseRequest } from "../parts/requestText";

export type Entry = Schemas["LogEntry"];

/** Undefined for a request that cannot be explained. */
export function explainerOf({ question, name, request, requestCut }: Entry) {
  const logged = requestCut ? undefined : parseRequest(request ?? "");
  if (!logged || name === null) return undefined;
  // The data of that time may be gone.
  const body = { ...logged, dataVersion: undefined };
  const path = { name };
  const explainers: Partial<
    Record<Entry["question"], (signal: AbortSignal) => Promise<Schemas["Explanation"]>>
  > = {
    report: (signal) => api("post", "/reports/{name}/explain", { path, body, signal }),
    dashboard: (signal) => api("post", "/dashboards/{name}/explain", { path, body, signal }),
    query: (signal) => api("post", "/query/explain", { body: body as Query, signal }),
  };
  return explainers[question];
}
