import { useState, type ReactNode } from "react";
import { useHasRole } from "../app/session";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Note } from "../ui/States";
import { Changes } from "./Changes";
import styles from "./drafts.module.css";
import { ArchiveDialog, DiscardDialog, SettleDialog } from "./lifecycle";
import { messages } from "./messages";
import type { AnyDraft } from "./useDraft";

function Notice({ text, isGrave, children }: { text: string; isGrave?: boolean; children?: ReactNode }) {
  return (
    <Note tone={isGrave ? "danger" : "warning"}>
      <div className={styles.notice}>
        <p>{text}</p>
        {children}
      </div>
    </Note>
  );
}

/** What stands between the draft and its readers. Usually nothing. */
export function DraftNotices({ draft }: { draft: AnyDraft }) {
  const t = useMessages(messages);
  const { retry } = useMessages(common);
  const isAdmin = useHasRole("admin");
  const [open, setOpen] = useState<"since" | "discard" | "bringBack" | "settle">();
  const { state, baseVersion, failure } = draft;
  const dialog = { draft, onClose: () => setOpen(undefined) };
  const opener = (which: typeof open, text: string) => (
    <Button small onClick={() => setOpen(which)}>
      {text}
    </Button>
  );
  return (
    <>
      {failure && (
        <Notice isGrave text={t.notSavedBecause(failure.message)}>
          <Button small onClick={draft.session.saveNow}>
            {retry}
          </Button>
        </Notice>
      )}
      {state.archived && <Notice text={t.isArchived}>{opener("bringBack", t.bringBack)}</Notice>}
      {state.conflict && <Notice text={t.fileConflict}>{isAdmin && opener("settle", t.settle)}</Notice>}
      {state.fileEdit !== null && !state.conflict && <Notice text={t.fileEdited} />}
      {draft.revision > 0 && !draft.theirs && baseVersion !== state.version && (
        <Notice text={t.behind(state.version)}>
          {baseVersion > 0 && opener("since", t.seeChanges)}
          {opener("discard", t.discard)}
        </Notice>
      )}
      {open === "since" && (
        <Dialog title={t.changesSince(baseVersion)} size="medium" onClose={dialog.onClose}>
          <Changes id={draft.session.id} from={baseVersion} to={state.version} />
        </Dialog>
      )}
      {open === "discard" && <DiscardDialog {...dialog} />}
      {open === "bringBack" && <ArchiveDialog {...dialog} />}
      {open === "settle" && <SettleDialog {...dialog} />}
    </>
  );
}
