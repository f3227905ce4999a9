import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RefreshCw, Timer } from "lucide-react";
import { api } from "../../api/client";
import { useMessages } from "../../i18n/language";
import type { ViewedKind } from "../../routing/links";
import { useUrlState } from "../../routing/location";
import { Button } from "../../ui/Button";
import { Segmented } from "../../ui/Form";
import { Page, Row } from "../../ui/Page";
import { EmptyState, Loaded } from "../../ui/States";
import { grantsQuery } from "../grants/binding";
import { messages as shared } from "../messages";
import { useDialog } from "../parts/ActionDialog";
import { ExactFilter, FilterBar, setFilter, useFilter, useSettledFilter } from "../parts/filtering";
import { Opener, Table, type Column } from "../parts/Table";
import { useLabels } from "../parts/useLabels";
import { useWording } from "../parts/useWording";
import { UserFilter } from "../people/UserFilter";
import type { Entry } from "./explain";
import { messages } from "./messages";
import { Outcome, QueryDialog } from "./QueryDialog";

const subjectKinds: Partial<Record<Entry["question"], ViewedKind>> = {
  report: "report",
  "report-values": "report",
  dashboard: "dashboard",
};
const usualLimit = 500;
const highestLimit = 10_000;

export function QueriesPage() {
  const t = { ...useMessages(shared), ...useMessages(messages) };
  const { count, duration, moment, zone } = useWording();
  const [dialog, open] = useDialog();
  const which = useFilter("which");
  const [limit, setLimit] = useUrlState("limit", usualLimit);
  const query = {
    slow: which !== "all",
    user: useSettledFilter("user"),
    name: useSettledFilter("name"),
    limit,
  };
  const entries = useQuery({
    queryKey: ["queries", query],
    queryFn: async ({ signal }) => (await api("get", "/queries", { query, signal })).queries,
    placeholderData: keepPreviousData,
  });
  const resources = useQuery(grantsQuery).data?.filter(({ kind }) => kind !== "dataset");

  const labelOf = useLabels();
  const titleOf = ({ question, name }: Entry) =>
    name
      ? `${t.questions[question]} · ${labelOf(subjectKinds[question] ?? "model", name)}`
      : t.questions[question];
  const columns: Column<Entry>[] = [
    {
      id: "question",
      header: t.question,
      sortKey: titleOf,
      cell: (entry) => (
        <Opener onClick={() => open(<QueryDialog entry={entry} title={titleOf(entry)} />)}>
          {titleOf(entry)}
        </Opener>
      ),
    },
    { id: "time", header: t.time, cell: ({ time }) => moment(time), sortKey: ({ time }) => Date.parse(time) },
    { id: "user", header: t.user, cell: ({ user }) => user, sortKey: ({ user }) => user ?? "" },
    {
      id: "server",
      header: t.servedBy,
      cell: (entry) => <Outcome entry={entry} />,
      sortKey: ({ servedBy }) => servedBy ?? "",
    },
    {
      id: "rows",
      header: t.rows,
      isNumeric: true,
      cell: ({ rows, error }) => !error && count(rows),
      sortKey: ({ rows }) => rows,
    },
    {
      id: "took",
      header: t.took,
      isNumeric: true,
      cell: ({ elapsedMs }) => duration(elapsedMs),
      sortKey: ({ elapsedMs }) => elapsedMs,
    },
  ];
  const options = [
    { value: "", label: t.slow },
    { value: "all", label: t.all },
  ];
  const isFiltered = query.user !== undefined || query.name !== undefined;
  return (
    <Page
      title={t.sections.queries}
      beside={
        <Segmented
          label={t.which}
          value={which}
          options={options}
          onChange={(next) => setFilter("which", next)}
        />
      }
      actions={<Button icon={RefreshCw} label={t.refresh} onClick={() => void entries.refetch()} />}
    >
      <p className="muted">
        {query.slow ? t.purpose : t.purposeOfAll} {t.timesIn(zone)}
      </p>
      <FilterBar keys={["user", "name"]} isInUse={isFiltered}>
        <UserFilter />
        <ExactFilter
          stateKey="name"
          label={t.subject}
          options={resources?.map(({ name, label }) => ({ value: name, label: label ?? name }))}
        />
      </FilterBar>
      <Loaded query={entries}>
        {(all) => (
          <>
            <Table
              label={t.sections.queries}
              columns={columns}
              rows={all}
              keyOf={(_, place) => place}
              empty={!isFiltered && <EmptyState icon={Timer} title={query.slow ? t.noSlow : t.noRequests} />}
            />
            {all.length === limit && (
              <Row>
                <p className="muted">{t.onlyLatest(count(limit))}</p>
                {limit < highestLimit && (
                  <Button small onClick={() => setLimit(Math.min(limit * 5, highestLimit))}>
                    {t.showMore}
                  </Button>
                )}
              </Row>
            )}
          </>
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
