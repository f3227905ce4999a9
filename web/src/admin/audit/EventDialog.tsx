import type { Schemas } from "../../api/types";
import { isMap } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { links } from "../../routing/links";
import { LinkButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Row } from "../../ui/Page";
import { messages as shared } from "../messages";
import { useClose } from "../parts/ActionDialog";
import { Code, Facts, Failure, RequestText } from "../parts/Details";
import { WithRemark } from "../parts/Table";
import { useWording } from "../parts/useWording";
import { messages } from "./messages";

export type AuditEvent = Schemas["AuditEvent"];

export const keysOfDetail = ({ detail }: AuditEvent) => (isMap(detail) ? detail : {});

export function Who({ event: { user, actor } }: { event: AuditEvent }) {
  const t = useMessages(messages);
  return <WithRemark remark={actor && t.through(actor)}>{user}</WithRemark>;
}

export function Outcome({ event: { outcome } }: { event: AuditEvent }) {
  const t = useMessages(messages);
  return outcome === "ok" ? <span className="muted">{t.succeeded}</span> : <Failure code={outcome} />;
}

export function EventDialog({ event, title }: { event: AuditEvent; title: string }) {
  const t = { ...useMessages(shared), ...useMessages(messages) };
  const { count, zonedMoment } = useWording();
  const close = useClose();
  const { user, subject, detail } = event;
  const { rows, request, requestCut, ...others } = keysOfDetail(event);
  const rest = typeof request === "string" ? others : detail;
  const hasRest = isMap(rest) ? Object.keys(rest).length > 0 : rest !== null;
  const search = (label: string, state: Record<string, string>) => (
    <LinkButton small href={links.admin("audit", state)} onClick={close}>
      {label}
    </LinkButton>
  );
  return (
    <Dialog title={title} size="medium" onClose={close}>
      <Facts
        facts={[
          [t.time, zonedMoment(event.time)],
          [t.user, user && <Who event={event} />],
          [t.subject, subject],
          [t.outcome, <Outcome event={event} />],
          [t.rows, typeof rows === "number" && count(rows)],
          [t.address, event.address],
          [t.server, event.server],
        ]}
      />
      {typeof request === "string" && <RequestText text={request} isCut={requestCut === true} />}
      {hasRest && (
        <>
          <h3>{t.details}</h3>
          <Code label={t.details} text={JSON.stringify(rest, null, 2)} />
        </>
      )}
      <Row>
        {user && search(t.sameUser, { user })}
        {subject && search(t.sameSubject, { subject })}
      </Row>
    </Dialog>
  );
}
