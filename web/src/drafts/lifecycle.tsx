import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { navigate } from "../routing/location";
import { FormDialog } from "../ui/Dialog";
import { Labelled, Segmented, textIn } from "../ui/Form";
import { Loaded } from "../ui/States";
import { ChangeList } from "./Changes";
import { messages } from "./messages";
import { forgetAnswers } from "./resources";
import type { AnyDraft } from "./useDraft";

// The rarer steps in a resource's life, each confirmed first.

interface Props {
  draft: AnyDraft;
  onClose: () => void;
}

/** A refusal is often because the resource has moved, so it is read again either way. */
function useStep({ draft, onClose }: Props, step: (note: string) => Promise<unknown>) {
  const progress = useMutation({
    mutationFn: (note: string) => step(note).finally(draft.session.refresh),
    onSuccess: () => {
      forgetAnswers();
      onClose();
    },
  });
  return { progress, onClose, onSubmit: (form: FormData) => progress.mutate(textIn(form, "note")) };
}

export function DiscardDialog({ draft, onClose }: Props) {
  const t = useMessages(messages);
  const { version } = draft.state;
  const discard = useMutation({
    mutationFn: draft.session.discard,
    onSuccess: () => {
      forgetAnswers();
      if (version === 0) navigate(links.home);
      onClose();
    },
    onError: draft.session.refresh,
  });
  return (
    <FormDialog
      title={t.discard}
      action={t.discard}
      isDangerous
      progress={discard}
      onSubmit={() => discard.mutate()}
      onClose={onClose}
    >
      <p>{version === 0 ? t.discardAll : t.discardHint(version)}</p>
    </FormDialog>
  );
}

export function ArchiveDialog(props: Props) {
  const t = useMessages(messages);
  const { archived, version } = props.draft.state;
  const [isReturn] = useState(archived);
  const step = useStep(props, (note) =>
    api("post", `/resources/{kind}/{name}/${isReturn ? "restore" : "archive"}`, {
      path: props.draft.session.id,
      body: { version, note },
    }),
  );
  const action = isReturn ? t.bringBack : t.archive;
  return (
    <FormDialog title={action} action={action} isDangerous={!isReturn} {...step}>
      <p>{isReturn ? t.bringBackHint(version) : t.archiveHint}</p>
      <Labelled label={t.note}>
        <input name="note" maxLength={2000} autoComplete="off" />
      </Labelled>
    </FormDialog>
  );
}

function FileChanges({ draft: { session, state } }: Pick<Props, "draft">) {
  const query = useQuery({
    queryKey: ["file changes", session.id, state.version, state.fileEdit],
    queryFn: ({ signal }) =>
      api("get", "/resources/{kind}/{name}/compare", { path: session.id, query: { to: "file" }, signal }),
    staleTime: "static",
  });
  return <Loaded query={query}>{({ differences }) => <ChangeList differences={differences} />}</Loaded>;
}

export function SettleDialog(props: Props) {
  const t = useMessages(messages);
  const { version, file, fileEdit } = props.draft.state;
  const [keep, setKeep] = useState<"catalog" | "file">("catalog");
  const step = useStep(props, (note) =>
    api("post", "/resources/{kind}/{name}/settle", {
      path: props.draft.session.id,
      body: { keep, version, fileEdit: fileEdit ?? "", note },
    }),
  );
  return (
    <FormDialog title={t.settleTitle} size="medium" action={t.settle} {...step}>
      <h3>{file === null ? t.fileIsGone : t.fileChanges(file, version)}</h3>
      {file !== null && <FileChanges draft={props.draft} />}
      <div>
        <Segmented
          label={t.settleTitle}
          value={keep}
          options={(["catalog", "file"] as const).map((value) => ({ value, label: t.keep[value] }))}
          onChange={setKeep}
        />
      </div>
    </FormDialog>
  );
}
