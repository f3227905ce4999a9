import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Dialog, FormDialog } from "../ui/Dialog";
import { Labelled, textIn } from "../ui/Form";
import { Loaded, Note } from "../ui/States";
import { toast } from "../ui/Toast";
import { Changes } from "./Changes";
import { messages } from "./messages";
import { Problems } from "./Problems";
import type { AnyDraft } from "./useDraft";

interface Props {
  draft: AnyDraft;
  onClose: () => void;
}

function Dependents({ draft: { kind, name } }: { draft: AnyDraft }) {
  const t = useMessages(messages);
  const kinds: Record<string, string> = useMessages(common).kinds;
  const query = useQuery({
    queryKey: ["dependents", kind, name],
    queryFn: ({ signal }) =>
      api("get", "/resources/{kind}/{name}/dependents", { path: { kind, name }, signal }),
  });
  return (
    <Loaded query={query}>
      {({ dependents, hiddenDependents }) => {
        const named = dependents.map((each) => `${kinds[each.kind] ?? each.kind} ${each.name}`);
        if (hiddenDependents > 0) named.push(t.hiddenDependents(hiddenDependents));
        return named.length > 0 && <Note>{t.dependents(named)}</Note>;
      }}
    </Loaded>
  );
}

function PublishForm({ draft, onClose }: Props) {
  const t = useMessages(messages);
  const { state, session } = draft;
  const isBehind = draft.baseVersion !== state.version;
  const publish = useMutation({
    mutationFn: (note: string) => session.publish(note, state.version),
    onSuccess: ({ version }) => {
      toast(t.published(version));
      onClose();
    },
    onError: session.refresh,
  });
  return (
    <FormDialog
      title={t.publishTitle(state.version + 1)}
      size="medium"
      action={isBehind ? t.publishOver(state.version) : t.publish}
      isDangerous={isBehind}
      progress={publish}
      onSubmit={(form) => publish.mutate(textIn(form, "note"))}
      onClose={onClose}
    >
      {isBehind && <Note tone="warning">{t.behindAtPublish(state.version)}</Note>}
      <Labelled label={t.note} hint={t.noteHint}>
        <input name="note" maxLength={2000} autoComplete="off" />
      </Labelled>
      {state.version === 0 ? (
        <p className="muted">{t.firstVersion}</p>
      ) : (
        <>
          <h3>{t.changesSince(state.version)}</h3>
          <Changes id={session.id} from={state.version} to={draft.document} />
          <Dependents draft={draft} />
        </>
      )}
    </FormDialog>
  );
}

/** Saves first, so that what it shows is what is published. */
export function PublishDialog({ draft, onClose }: Props) {
  const t = useMessages(messages);
  const ready = useQuery({
    queryKey: ["ready to publish", draft.kind, draft.name],
    queryFn: () =>
      draft.session
        .flush()
        .then(draft.session.refresh)
        .then(() => true),
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  if (ready.data && draft.problems.length === 0) return <PublishForm draft={draft} onClose={onClose} />;
  return (
    <Dialog title={t.publish} size="medium" onClose={onClose}>
      <Loaded query={ready}>
        {() => (
          <>
            <Note tone="warning">{t.mendFirst}</Note>
            <Problems draft={draft} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
