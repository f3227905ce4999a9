import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { RefreshCw, SearchX } from "lucide-react";
import { api } from "../../api/client";
import { useMessages } from "../../i18n/language";
import { useUrlState } from "../../routing/location";
import { Button } from "../../ui/Button";
import { Labelled, Select } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { EmptyState, Loaded } from "../../ui/States";
import { grantsQuery, idOf } from "../grants/binding";
import { messages as shared } from "../messages";
import { useDialog } from "../parts/ActionDialog";
import {
  ExactFilter,
  FilterBar,
  FilterInput,
  setFilter,
  useFilter,
  useSettledFilter,
} from "../parts/filtering";
import { Opener, Pager, Table, type Column } from "../parts/Table";
import { useWording } from "../parts/useWording";
import { UserFilter } from "../people/UserFilter";
import { EventDialog, keysOfDetail, Outcome, Who, type AuditEvent } from "./EventDialog";
import { messages } from "./messages";

const pageSize = 50;
const useWords = () => ({ ...useMessages(shared), ...useMessages(messages) });

function Filters({ isInUse }: { isInUse: boolean }) {
  const t = useWords();
  const action = useFilter("action");
  const subjects = useQuery(grantsQuery).data?.map((each) => ({
    value: idOf(each),
    label: each.label ?? each.name,
  }));
  const names = { "": t.anyAction, ...(action && { [action]: action }), ...t.actionNames };
  const actions = Object.entries(names).map(([value, label]) => ({ value, label }));
  return (
    <FilterBar keys={["user", "action", "subject", "from", "to"]} isInUse={isInUse}>
      <UserFilter />
      <Labelled label={t.action}>
        <Select value={action} options={actions} onChange={(next) => setFilter("action", next)} />
      </Labelled>
      <ExactFilter stateKey="subject" label={t.subject} options={subjects} />
      <Labelled label={t.from}>
        <FilterInput stateKey="from" type="date" />
      </Labelled>
      <Labelled label={t.to}>
        <FilterInput stateKey="to" type="date" />
      </Labelled>
    </FilterBar>
  );
}

function Events({ events, onMore }: { events: AuditEvent[]; onMore?: () => void }) {
  const t = useWords();
  const { count, moment } = useWording();
  const [dialog, open] = useDialog();
  const titleOf = ({ action }: AuditEvent) =>
    (t.actionNames as Partial<Record<string, string>>)[action] ?? action;
  const rowsOf = (event: AuditEvent) => {
    const { rows } = keysOfDetail(event);
    return typeof rows === "number" && count(rows);
  };
  const columns: Column<AuditEvent>[] = [
    {
      id: "action",
      header: t.action,
      cell: (event) => (
        <Opener onClick={() => open(<EventDialog event={event} title={titleOf(event)} />)}>
          {titleOf(event)}
        </Opener>
      ),
    },
    { id: "subject", header: t.subject, cell: ({ subject }) => subject },
    { id: "user", header: t.user, cell: (event) => event.user && <Who event={event} /> },
    { id: "time", header: t.time, cell: ({ time }) => moment(time) },
    { id: "address", header: t.address, cell: ({ address }) => address },
    { id: "outcome", header: t.outcome, cell: (event) => <Outcome event={event} /> },
    { id: "rows", header: t.rows, isNumeric: true, cell: rowsOf },
  ];
  const empty = onMore ? (
    <EmptyState icon={SearchX} title={t.noneYet} hint={t.noneYetHint}>
      <Button onClick={onMore}>{t.searchOn}</Button>
    </EmptyState>
  ) : (
    <EmptyState icon={SearchX} title={t.noEvents} hint={t.noEventsHint} />
  );
  return (
    <>
      <Table
        label={t.sections.audit}
        columns={columns}
        rows={events}
        keyOf={(_, place) => place}
        pageSize={pageSize}
        statePrefix="events."
        empty={empty}
      />
      {dialog}
    </>
  );
}

export function AuditPage() {
  const t = useWords();
  const { count, zone } = useWording();
  // The cursor of each page after the first, so that one can go back.
  const [cursors, setCursors] = useUrlState<string[]>("page", []);
  const filters = {
    user: useSettledFilter("user"),
    action: useFilter("action") || undefined,
    subject: useSettledFilter("subject"),
    from: useSettledFilter("from"),
    to: useSettledFilter("to"),
  };
  const query = { ...filters, cursor: cursors.at(-1), limit: pageSize };
  const page = useQuery({
    queryKey: ["audit", query],
    queryFn: ({ signal }) => api("get", "/audit", { query, signal }),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
  });
  const next = page.isSuccess ? page.data.next : null;
  // While a page is on its way, `next` is still the cursor that asked for it.
  const onNext = next ? () => !page.isPlaceholderData && setCursors([...cursors, next]) : undefined;
  const onPrevious = cursors.length > 0 ? () => setCursors(cursors.slice(0, -1)) : undefined;
  return (
    <Page
      title={t.sections.audit}
      actions={<Button icon={RefreshCw} label={t.refresh} onClick={() => void page.refetch()} />}
    >
      <p className="muted">
        {t.purpose} {t.timesIn(zone)}
      </p>
      <Filters isInUse={Object.values(filters).some(Boolean)} />
      <Loaded query={page}>{({ events }) => <Events events={events} onMore={onNext} />}</Loaded>
      {(onNext ?? onPrevious) && (
        <Pager text={t.pageNumber(count(cursors.length + 1))} onPrevious={onPrevious} onNext={onNext} />
      )}
    </Page>
  );
}
