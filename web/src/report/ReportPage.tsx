import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { isMissing, Missing } from "../app/Missing";
import type { PageProps } from "../app/routes";
import { useHasRole } from "../app/session";
import { FavouriteButton } from "../home/FavouriteButton";
import { useVisit } from "../home/useVisit";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { reportQuery } from "./reportQuery";
import { ReportView } from "./ReportView";

export default function ReportPage({ name }: PageProps) {
  const t = useMessages(common);
  const { data: report, error } = useQuery(reportQuery(name));
  const isEditor = useHasRole("editor");
  useVisit("report", name);
  if (isMissing(error)) return <Missing kind="report" />;
  return (
    <Page
      layout="window"
      title={report?.label ?? name}
      beside={report && <FavouriteButton kind="report" name={name} />}
      actions={
        report &&
        isEditor && (
          <LinkButton variant="quiet" icon={Pencil} href={links.edit("report", name)}>
            {t.edit}
          </LinkButton>
        )
      }
    >
      <ReportView name={name} />
    </Page>
  );
}
