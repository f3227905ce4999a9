import { useMe } from "../app/session";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Row } from "../ui/Page";
import { formatMoment } from "../values/moments";
import { Changes } from "./Changes";
import { messages } from "./messages";
import type { Resource } from "./resources";
import type { AnyDraft } from "./useDraft";

interface Props {
  draft: AnyDraft;
  theirs: Resource;
  onClose: () => void;
}

/** Someone else has saved, published or discarded the draft. */
export function ConflictDialog({ draft, theirs, onClose }: Props) {
  const t = useMessages(messages);
  const { timeZone } = useMe()!;
  return (
    <Dialog title={t.conflict} size="medium" onClose={onClose}>
      <p>
        {theirs.draft
          ? t.theySaved(theirs.draft.author, formatMoment(theirs.draft.time, timeZone))
          : t.theyPublished}
      </p>
      <h3>{t.mineAgainstTheirs}</h3>
      <Changes
        id={draft.session.id}
        from={theirs.draft?.document ?? theirs.published ?? {}}
        to={draft.document}
      />
      <p className="muted">{t.conflictHint}</p>
      <Row>
        <Button onClick={() => draft.session.choose("theirs")}>{t.useTheirs}</Button>
        <Button variant="danger" onClick={() => draft.session.choose("mine")}>
          {t.keepMine}
        </Button>
      </Row>
    </Dialog>
  );
}
