import { useQuery } from "@tanstack/react-query";
import { Database, Sigma } from "lucide-react";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { links } from "../../routing/links";
import { Page } from "../../ui/Page";
import { matcherOf } from "../../ui/search";
import { Badge, EmptyState, Loaded } from "../../ui/States";
import { messages as shared } from "../messages";
import { FilterInput, useFilter } from "../parts/filtering";
import { Table, WithRemark, type Column } from "../parts/Table";
import { useLabels } from "../parts/useLabels";
import { useWording } from "../parts/useWording";
import styles from "./accelerators.module.css";
import { BuildState, DiskGauge } from "./Gauges";
import { messages } from "./messages";

type Accelerator = Schemas["Accelerator"];
type Listed = Schemas["Accelerators"];

const useWords = () => ({ ...useMessages(common), ...useMessages(shared), ...useMessages(messages) });

function useSharedColumns(): Column<Accelerator>[] {
  const t = useWords();
  const { count, size, moment } = useWording();
  const figure = (
    key: "rows" | "bytes",
    header: string,
    show: (value: number) => string,
  ): Column<Accelerator> => ({
    id: key,
    header,
    isNumeric: true,
    cell: ({ stored }) => stored && show(stored[key]),
    sortKey: ({ stored }) => stored?.[key] ?? -1,
  });
  return [
    {
      id: "state",
      header: t.state,
      cell: (each) => <BuildState {...each} />,
      sortKey: ({ state }) => t.states[state],
    },
    {
      id: "asOf",
      header: t.dataAsOf,
      cell: ({ stored }) => stored && moment(stored.dataAsOf),
      sortKey: ({ stored }) => (stored ? Date.parse(stored.dataAsOf) : 0),
    },
    figure("rows", t.rows, count),
    figure("bytes", t.size, size),
    {
      id: "hits",
      header: t.hits,
      isNumeric: true,
      cell: ({ hits }) => count(hits),
      sortKey: ({ hits }) => hits,
    },
  ];
}

function Heading({ title, purpose, disk }: { title: string; purpose: string; disk: Schemas["DiskUse"] }) {
  return (
    <div className={styles.heading}>
      <div>
        <h2>{title}</h2>
        <p className="muted">{purpose}</p>
      </div>
      <DiskGauge of={title} use={disk} />
    </div>
  );
}

function Snapshots({ listed: { snapshots, disk }, search }: { listed: Listed; search: string }) {
  const t = useWords();
  const labelOf = useLabels();
  const columns: Column<Schemas["Snapshot"]>[] = [
    {
      id: "name",
      header: t.name,
      sortKey: ({ kind, name }) => labelOf(kind, name),
      cell: ({ kind, name }) => (
        <WithRemark remark={`${t.kinds[kind]} · ${name}`}>
          <a className={styles.link} href={links.view(kind, name)}>
            {labelOf(kind, name)}
          </a>
        </WithRemark>
      ),
    },
    ...useSharedColumns(),
  ];
  return (
    <>
      <Heading title={t.snapshots} purpose={t.snapshotsAre} disk={disk.snapshots} />
      <Table
        label={t.snapshots}
        columns={columns}
        rows={snapshots.filter(({ name, kind, state }) =>
          matcherOf(search)(name, labelOf(kind, name), t.kinds[kind], t.states[state]),
        )}
        keyOf={({ kind, name }) => `${kind} ${name}`}
        pageSize={20}
        empty={snapshots.length === 0 && <EmptyState icon={Database} title={t.noSnapshots} />}
      />
    </>
  );
}

function Rollups({ listed: { rollups, disk }, search }: { listed: Listed; search: string }) {
  const t = useWords();
  const labelOf = useLabels();
  type Rollup = Schemas["Rollup"];
  const groupingOf = ({ grain, dimensions }: Rollup) =>
    [...(grain ? [t.grains[grain]] : []), ...dimensions].join(", ") || t.grandTotal;
  const originOf = ({ origin }: Rollup) => {
    if (origin === "any query") return t.forAnyQuery;
    if (origin === "advisor") return t.forFrequentQueries;
    return origin ? labelOf("dashboard", origin.replace(/^dashboard /, "")) : "";
  };
  const columns: Column<Rollup>[] = [
    {
      id: "grouping",
      header: t.groupedBy,
      sortKey: (rollup) => `${rollup.model} ${groupingOf(rollup)}`,
      cell: (rollup) => <WithRemark remark={labelOf("model", rollup.model)}>{groupingOf(rollup)}</WithRemark>,
    },
    { id: "origin", header: t.origin, sortKey: originOf, cell: originOf },
    ...useSharedColumns(),
  ];
  const isFound = (rollup: Rollup) =>
    matcherOf(search)(
      rollup.model,
      labelOf("model", rollup.model),
      rollup.name,
      groupingOf(rollup),
      originOf(rollup),
      t.states[rollup.state],
    );
  return (
    <>
      <Heading title={t.rollups} purpose={t.rollupsAre} disk={disk.rollups} />
      <Table
        label={t.rollups}
        columns={columns}
        rows={rollups.filter(isFound)}
        keyOf={(_, place) => place}
        pageSize={20}
        statePrefix="rollups."
        empty={rollups.length === 0 && <EmptyState icon={Sigma} title={t.noRollups} hint={t.noRollupsHint} />}
      />
    </>
  );
}

export function AcceleratorsPage() {
  const t = useWords();
  const { zonedMoment } = useWording();
  const search = useFilter("search");
  const accelerators = useQuery({
    queryKey: ["accelerators"],
    queryFn: ({ signal }) => api("get", "/accelerators", { signal }),
    refetchInterval: ({ state }) => (state.data?.busy ? 1000 : 5000),
  });
  const isBusy = accelerators.isSuccess && accelerators.data.busy;
  return (
    <Page
      title={t.sections.accelerators}
      beside={isBusy && <Badge tone="accent">{t.busy}</Badge>}
      actions={<FilterInput stateKey="search" label={t.search} />}
    >
      <Loaded query={accelerators}>
        {(listed) => (
          <>
            <p className="muted">{t.hitsSince(zonedMoment(listed.hitsSince))}</p>
            <Snapshots listed={listed} search={search} />
            <Rollups listed={listed} search={search} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
