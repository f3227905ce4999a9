import { useQuery } from "@tanstack/react-query";
import { Pencil, Printer } from "lucide-react";
import { isMissing, Missing } from "../app/Missing";
import type { PageProps } from "../app/routes";
import { useHasRole } from "../app/session";
import { FavouriteButton } from "../home/FavouriteButton";
import { useVisit } from "../home/useVisit";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { Button, LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { messages } from "./messages";
import { dashboardQuery, PublishedDashboard } from "./PublishedDashboard";

export default function DashboardPage({ name }: PageProps) {
  const t = { ...useMessages(common), ...useMessages(messages) };
  const { data: label, error } = useQuery({
    ...dashboardQuery(name),
    select: (dashboard) => dashboard.label,
  });
  const isEditor = useHasRole("editor");
  useVisit("dashboard", name);
  if (isMissing(error)) return <Missing kind="dashboard" />;
  const actions = (
    <>
      <Button variant="quiet" icon={Printer} label={t.print} onClick={() => print()} />
      {isEditor && (
        <LinkButton variant="quiet" icon={Pencil} href={links.edit("dashboard", name)}>
          {t.edit}
        </LinkButton>
      )}
    </>
  );
  return (
    <Page
      title={label ?? name}
      beside={label !== undefined && <FavouriteButton kind="dashboard" name={name} />}
      actions={label !== undefined && actions}
    >
      <PublishedDashboard name={name} />
    </Page>
  );
}
