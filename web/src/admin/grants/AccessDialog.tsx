import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, type Answer } from "../../api/client";
import { isSameValue } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { Dialog } from "../../ui/Dialog";
import { Labelled, textIn } from "../../ui/Form";
import { ErrorState, Note } from "../../ui/States";
import { ActionDialog, useClose } from "../parts/ActionDialog";
import { readAccess, withAccess, type Access } from "./access";
import { ColumnFields, ExportFields, RowFields, ViewFields } from "./AccessFields";
import type { Guarded } from "./binding";
import { messages } from "./messages";

interface AccessDialogProps {
  resource: Guarded;
  closers: Guarded[];
}

type Published = Answer<"get", "/resources/{kind}/{name}">;

function AccessForm({ resource, closers, published }: AccessDialogProps & { published: Published }) {
  const t = useMessages(messages);
  const { kind, name, label } = resource;
  // The version that was shown is the one named in the change, so another admin's is never overwritten.
  const [{ version, document: before = {}, file, hasDraft }] = useState(published);
  const [access, setAccess] = useState(() => readAccess(before.access));
  const change = (part: Partial<Access>) => setAccess({ ...access, ...part });
  const publish = async (form: FormData) => {
    const document = withAccess(before, access);
    if (isSameValue(document, before)) return t.unchanged;
    const body = { version, document, note: textIn(form, "note") };
    await api("post", "/resources/{kind}/{name}/publish", { path: { kind, name }, body });
    return t.published(label);
  };
  return (
    <ActionDialog title={t.grantsOn(label)} action={t.publish} size="medium" run={publish} done={String}>
      {closers.length > 0 && (
        <Note tone="warning">{t.opensDataset(closers.map((closer) => closer.label).join(", "))}</Note>
      )}
      <ViewFields
        value={access.view}
        onChange={(view) => change({ view })}
        readsOthers={kind !== "dataset"}
      />
      {kind !== "dashboard" && (
        <>
          <ExportFields value={access.export} onChange={(grants) => change({ export: grants })} />
          <RowFields value={access.rows} onChange={(rows) => change({ rows })} />
          <ColumnFields value={access.columns} onChange={(columns) => change({ columns })} />
        </>
      )}
      <Labelled label={t.note} hint={[t.noteHint, file && t.inFile(file)].join(" ")}>
        <input name="note" autoComplete="off" />
      </Labelled>
      {hasDraft && <Note tone="warning">{t.hasDraft}</Note>}
    </ActionDialog>
  );
}

export function AccessDialog(props: AccessDialogProps) {
  const t = useMessages(messages);
  const close = useClose();
  const { kind, name, label } = props.resource;
  const { data, error, refetch } = useQuery({
    queryKey: ["access", kind, name],
    queryFn: ({ signal }) => api("get", "/resources/{kind}/{name}", { path: { kind, name }, signal }),
    staleTime: "static",
    gcTime: 0,
  });
  if (data && !data.fileEdit) return <AccessForm {...props} published={data} />;
  if (!data && !error) return null;
  return (
    <Dialog title={t.grantsOn(label)} onClose={close}>
      {error ? (
        <ErrorState error={error} onRetry={() => void refetch()} />
      ) : (
        <Note tone="warning">{t.unsettledHint(data?.file ?? "")}</Note>
      )}
    </Dialog>
  );
}
