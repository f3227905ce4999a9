import { queryOptions } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { queryClient } from "../api/cache";
import type { Role } from "../api/types";

/** `name` is the segment that follows the route's own, or empty. */
export interface PageProps {
  name: string;
}

interface Route {
  role: Role;
  load: () => Promise<{ default: ComponentType<PageProps> }>;
}

// Each page is fetched when it is first opened, so a reader never loads an editor's code.
const page = (role: Role, load: Route["load"]): Route => ({ role, load });

const routes: Record<string, Route> = {
  "": page("viewer", () => import("../home/HomePage")),
  reports: page("viewer", () => import("../report/ReportPage")),
  dashboards: page("viewer", () => import("../dashboard/DashboardPage")),
  explore: page("viewer", () => import("../explore/ExplorePage")),
  sql: page("editor", () => import("../sql/SqlPage")),
  admin: page("admin", () => import("../admin/AdminPage")),
  "new/dashboard": page("editor", () => import("../builder/NewDashboardPage")),
  "edit/dashboard": page("editor", () => import("../builder/BuilderPage")),
  "new/report": page("editor", () => import("../forms/NewReportPage")),
  "edit/report": page("editor", () => import("../forms/ReportFormPage")),
  "new/model": page("editor", () => import("../forms/NewModelPage")),
  "edit/model": page("editor", () => import("../forms/ModelFormPage")),
};

/** A query and not `lazy`, since React keeps a suspended page back for 300 ms, however soon it is there. */
const codeQuery = (start: string, { load }: Route) =>
  queryOptions({ queryKey: ["page code", start], queryFn: load, staleTime: "static", gcTime: Infinity });

/** `segment` is the page's name, still percent-encoded. */
export function findRoute(path: string) {
  const [, start = "", segment = ""] = /^\/?((?:new\/|edit\/)?[^/?]*)\/?(.*)$/.exec(path) ?? [];
  const route = Object.hasOwn(routes, start) ? routes[start] : undefined;
  return route && { role: route.role, code: codeQuery(start, route), segment };
}

/** Fetches a reader's first page while the server is still being asked who they are. */
export function preloadPage(): void {
  const route = findRoute(location.hash.slice(1));
  if (route?.role === "viewer") void queryClient.prefetchQuery(route.code);
}
