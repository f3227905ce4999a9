import { useQuery } from "@tanstack/react-query";
import { api, send } from "../api/client";
import type { Criterion, Field } from "../api/types";
import { ExportMenu } from "../export/ExportMenu";
import { CriteriaBar } from "../filters/CriteriaBar";
import { PagedGrid } from "../grid/PagedGrid";
import { usualView, type GridView, type ViewState } from "../grid/view";
import { setUrlState, useUrlState } from "../routing/location";
import { ErrorState } from "../ui/States";
import { isDated } from "../values/types";
import { reportQuery } from "./reportQuery";

const mostPinned = 6;

/** A few fields are all offered at once. Of many, the first date is, or else the first few. */
function pinnedAmong(fields: Field[]): string[] {
  const date = fields.find((field) => isDated(field.type));
  const ofMany = date ? [date] : fields.slice(0, mostPinned / 2);
  return (fields.length <= mostPinned ? fields : ofMany).map((field) => field.fieldId);
}

function changeView(change: Partial<GridView>): void {
  const isUsual = (key: string, value: unknown) =>
    JSON.stringify(value) === JSON.stringify(usualView[key as keyof GridView]);
  const entries = Object.entries(change).map(
    ([key, value]) => [key, isUsual(key, value) ? undefined : value] as const,
  );
  // Back undoes a step through the data, and not each nudge of a column.
  setUrlState(Object.fromEntries(entries), { replace: "widths" in change || "hidden" in change });
}

function useUrlView(): ViewState {
  const [page] = useUrlState("page", usualView.page);
  const [size] = useUrlState("size", usualView.size);
  const [orderBy] = useUrlState("orderBy", usualView.orderBy);
  const [hidden] = useUrlState("hidden", usualView.hidden);
  const [widths] = useUrlState("widths", usualView.widths);
  return [{ page, size, orderBy, hidden, widths }, changeView];
}

/** A report's filters, rows and export. It calls only routes that the report's embed token reaches. */
export function ReportView({ name }: { name: string }) {
  const { data: report, error, refetch } = useQuery(reportQuery(name));
  const [criteria] = useUrlState<Criterion[]>("criteria", []);
  const view = useUrlView();
  const path = { name };
  if (error && !report) return <ErrorState error={error} onRetry={() => void refetch()} />;
  return (
    <PagedGrid
      label={report?.label ?? name}
      queryKey={["page", name, criteria]}
      fetchPage={(page, signal) =>
        api("post", "/reports/{name}", { path, body: { criteria, ...page }, signal })
      }
      view={view}
      isFiltered={criteria.length > 0}
      filters={
        report && (
          <CriteriaBar
            fields={report.criteriaFields}
            pinned={pinnedAmong(report.criteriaFields)}
            values={{ report: name }}
            criteria={criteria}
            onChange={(next) =>
              setUrlState({ criteria: next.length > 0 ? next : undefined, page: undefined })
            }
          />
        )
      }
      actions={(orderBy) =>
        report?.mayExport && (
          <ExportMenu
            name={report.label}
            request={(format, signal) =>
              send("post", "/reports/{name}/export", {
                path,
                query: { format },
                body: { criteria, orderBy },
                signal,
              })
            }
          />
        )
      }
    />
  );
}
