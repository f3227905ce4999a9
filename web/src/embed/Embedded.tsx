import { useQuery } from "@tanstack/react-query";
import { Compass, KeyRound } from "lucide-react";
import { isSignedOut } from "../api/cache";
import { credentials } from "../api/client";
import { useStore } from "../app/store";
import { dashboardQuery, PublishedDashboard } from "../dashboard/PublishedDashboard";
import { useMessages } from "../i18n/language";
import { reportQuery } from "../report/reportQuery";
import { ReportView } from "../report/ReportView";
import { usePath } from "../routing/location";
import { Page } from "../ui/Page";
import { EmptyState } from "../ui/States";
import { messages } from "./messages";

function EmbeddedDashboard({ name }: { name: string }) {
  return (
    <Page title={useQuery(dashboardQuery(name)).data?.label ?? name}>
      <PublishedDashboard name={name} />
    </Page>
  );
}

function EmbeddedReport({ name }: { name: string }) {
  return (
    <Page layout="window" title={useQuery(reportQuery(name)).data?.label ?? name}>
      <ReportView name={name} />
    </Page>
  );
}

/** Other sites may frame this page, so with no token it asks for nothing: a session's cookie would answer. */
export function Embedded() {
  const t = useMessages(messages);
  const [, kind, name = ""] = /^\/(dashboards|reports)\/(.+)$/.exec(usePath()) ?? [];
  const { token } = useStore(credentials);
  const isRefused = useStore(isSignedOut);
  if (!kind) return <EmptyState icon={Compass} title={t.noSubject} />;
  if (!token || isRefused) return <EmptyState icon={KeyRound} title={t.noToken} hint={t.noTokenHint} />;
  const Subject = kind === "dashboards" ? EmbeddedDashboard : EmbeddedReport;
  return <Subject key={token + name} name={decodeURIComponent(name)} />;
}
