import { skipToken, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Row } from "../../ui/Page";
import { ErrorNote } from "../../ui/States";
import { messages as shared } from "../messages";
import { useClose } from "../parts/ActionDialog";
import { Facts, Failure, RequestText } from "../parts/Details";
import { useWording } from "../parts/useWording";
import { explainerOf, type Entry } from "./explain";
import { Explanation, ServedBy } from "./Explanation";
import { messages } from "./messages";

export function Outcome({ entry: { error, servedBy } }: { entry: Entry }) {
  return error ? <Failure code={error} /> : servedBy && <ServedBy server={servedBy} />;
}

export function QueryDialog({ entry, title }: { entry: Entry; title: string }) {
  const t = { ...useMessages(shared), ...useMessages(messages) };
  const { count, duration, zonedMoment } = useWording();
  const explain = explainerOf(entry);
  // It was slow, so it runs only when asked for, and stops when the dialog closes.
  const explained = useQuery({
    queryKey: ["explanation", entry],
    queryFn: explain ? ({ signal }) => explain(signal) : skipToken,
    enabled: false,
    gcTime: 0,
  });
  return (
    <Dialog title={title} size="medium" onClose={useClose()}>
      <Facts
        facts={[
          [t.time, zonedMoment(entry.time)],
          [t.user, entry.user],
          [t.servedBy, <Outcome entry={entry} />],
          [t.took, duration(entry.elapsedMs)],
          [t.rows, !entry.error && count(entry.rows)],
          [t.server, entry.server],
        ]}
      />
      <RequestText text={entry.request} isCut={entry.requestCut} />
      <Row>
        {explain && (
          <Button icon={Play} busy={explained.isFetching} onClick={() => void explained.refetch()}>
            {t.explain}
          </Button>
        )}
        <p className="muted">{explain ? t.explainHint : t.cannotExplain}</p>
      </Row>
      {explained.error ? (
        <ErrorNote error={explained.error} />
      ) : (
        explained.data && <Explanation explanation={explained.data} />
      )}
    </Dialog>
  );
}
