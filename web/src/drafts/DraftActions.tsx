import { Archive, ArchiveRestore, Check, CircleAlert, Ellipsis, Eye, FileClock } from "lucide-react";
import { Redo2, Trash2, TriangleAlert, Undo2 } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { Button, LinkButton } from "../ui/Button";
import { classes } from "../ui/classes";
import { Menu, Popover } from "../ui/Popover";
import { ConflictDialog } from "./ConflictDialog";
import styles from "./drafts.module.css";
import type { RenderVersion } from "./HistoryDialog";
import { ArchiveDialog, DiscardDialog } from "./lifecycle";
import { messages } from "./messages";
import { Problems } from "./Problems";
import { PublishDialog } from "./PublishDialog";
import type { Resource } from "./resources";
import type { DraftSession } from "./session";
import type { AnyDraft } from "./useDraft";

const HistoryDialog = lazy(async () => ({ default: (await import("./HistoryDialog")).HistoryDialog }));

/** Text that is being typed has an undo of its own. */
const keepsItsKeys = "input:not([type=checkbox], [type=radio]), textarea, [contenteditable], dialog";

function useDraftKeys(session: DraftSession): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
      const isTyping = event.target instanceof Element && event.target.closest(keepsItsKeys);
      const travel = isTyping ? {} : { z: event.shiftKey ? session.redo : session.undo, y: session.redo };
      const actions: Record<string, (() => void) | undefined> = { ...travel, s: session.saveNow };
      const action = actions[event.key.toLowerCase()];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [session]);
}

function SavingState({ draft }: { draft: AnyDraft }) {
  const t = useMessages(messages);
  const isStuck = Boolean(draft.failure ?? draft.theirs);
  const isPending = draft.session.isUnsaved;
  const atRest = draft.revision > 0 ? t.saved : t.publishedAs(draft.state.version);
  return (
    <span role="status" className={classes(styles.saving, isStuck && styles.stuck)}>
      {isStuck ? <CircleAlert /> : !isPending && <Check />}
      {isStuck ? t.notSaved : isPending ? t.saving : atRest}
    </span>
  );
}

interface Props {
  draft: AnyDraft;
  /** Nothing has been put into it yet, which is no problem to show, and nothing to publish. */
  isBlank?: boolean;
  /** Shows a version of the history as its readers saw it. */
  renderVersion?: RenderVersion;
  /** Goes to the part of the form that a problem's path names. */
  onProblem?: (path: string) => void;
}

/** For the `actions` of a page that edits a draft. Its companion is `DraftNotices`. */
export function DraftActions({ draft, isBlank, renderVersion, onProblem }: Props) {
  const t = useMessages(messages);
  const [open, setOpen] = useState<"publish" | "history" | "discard" | "archive">();
  const [postponed, setPostponed] = useState<Resource>();
  const { state, history, problems, theirs, session } = draft;
  const hasDraft = draft.revision > 0 || session.isUnsaved;
  const dialog = { draft, onClose: () => setOpen(undefined) };
  useDraftKeys(session);
  if (theirs && open) setOpen(undefined);
  const items = [
    { label: t.history, icon: FileClock, onSelect: () => setOpen("history") },
    { label: t.discard, icon: Trash2, isDisabled: !hasDraft, onSelect: () => setOpen("discard") },
    {
      label: state.archived ? t.bringBack : t.archive,
      icon: state.archived ? ArchiveRestore : Archive,
      isDisabled: state.version === 0,
      onSelect: () => setOpen("archive"),
    },
  ];
  return (
    <>
      <SavingState draft={draft} />
      {problems.length > 0 && !isBlank && (
        <Popover
          label={t.problems(problems.length)}
          align="end"
          trigger={(props) => (
            <Button {...props} variant="danger" icon={TriangleAlert}>
              {t.problems(problems.length)}
            </Button>
          )}
        >
          {(close) => (
            <Problems
              draft={draft}
              onSelect={
                onProblem &&
                ((path) => {
                  close();
                  onProblem(path);
                })
              }
            />
          )}
        </Popover>
      )}
      <span className={styles.travel}>
        <Button
          variant="quiet"
          icon={Undo2}
          label={t.undo}
          disabled={!history.past.length}
          onClick={draft.undo}
        />
        <Button
          variant="quiet"
          icon={Redo2}
          label={t.redo}
          disabled={!history.future.length}
          onClick={draft.redo}
        />
      </span>
      {state.version > 0 && !state.archived && (
        <LinkButton icon={Eye} href={links.view(draft.kind, draft.name)}>
          {t.openPublished}
        </LinkButton>
      )}
      <Menu
        label={t.more}
        align="end"
        items={items}
        trigger={(props) => <Button {...props} icon={Ellipsis} label={t.more} />}
      />
      {theirs ? (
        <Button variant="danger" onClick={() => setPostponed(undefined)}>
          {t.resolve}
        </Button>
      ) : (
        <Button variant="primary" disabled={!hasDraft || isBlank} onClick={() => setOpen("publish")}>
          {t.publish}
        </Button>
      )}
      {theirs && theirs !== postponed && (
        <ConflictDialog draft={draft} theirs={theirs} onClose={() => setPostponed(theirs)} />
      )}
      {open === "publish" && <PublishDialog {...dialog} />}
      {open === "discard" && <DiscardDialog {...dialog} />}
      {open === "archive" && <ArchiveDialog {...dialog} />}
      <Suspense>{open === "history" && <HistoryDialog {...dialog} renderVersion={renderVersion} />}</Suspense>
    </>
  );
}
