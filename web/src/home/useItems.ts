import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { dashboardsQuery, modelsQuery, reportsQuery } from "../api/listings";
import { useLanguage } from "../i18n/language";
import type { ViewedKind } from "../routing/links";
import type { Item } from "./items";

// A server that has just started lists nothing whose data it is still reading. Asking stops after a minute,
// or the session would never be idle.
const whileEmpty = {
  refetchInterval: ({
    state,
  }: {
    state: { data?: unknown[]; dataUpdateCount: number; errorUpdateCount: number };
  }) => state.data?.length === 0 && state.dataUpdateCount + state.errorUpdateCount < 12 && 5000,
};

/** Everything that the user may view: dashboards, reports, then models, each in the order of their labels. */
export function useItems() {
  const language = useLanguage();
  const dashboards = useQuery({ ...dashboardsQuery, ...whileEmpty });
  const reports = useQuery({ ...reportsQuery, ...whileEmpty });
  const models = useQuery({ ...modelsQuery, ...whileEmpty });
  const data = useMemo(() => {
    if (!dashboards.data || !reports.data || !models.data) return undefined;
    const collator = new Intl.Collator(language, { numeric: true });
    const itemsOf = <T extends Pick<Item, "name" | "label">>(
      kind: ViewedKind,
      all: T[],
      parts: (one: T) => unknown[],
    ) =>
      all
        .map((one): Item => ({ kind, name: one.name, label: one.label, size: parts(one).length }))
        .sort((one, other) => collator.compare(one.label, other.label));
    return [
      ...itemsOf("dashboard", dashboards.data, (one) => one.tiles),
      ...itemsOf("report", reports.data, (one) => one.headers),
      ...itemsOf("model", models.data, (one) => one.measures),
    ];
  }, [dashboards.data, reports.data, models.data, language]);
  return {
    data,
    error: dashboards.error ?? reports.error ?? models.error,
    refetch: () => [dashboards, reports, models].forEach((listing) => void listing.refetch()),
  };
}
