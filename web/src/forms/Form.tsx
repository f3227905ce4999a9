import { useState } from "react";
import { useProjectFunctions, type Dataset } from "../code/datasets";
import { textOf } from "../drafts/documents";
import type { Draft } from "../drafts/useDraft";
import { useMessages } from "../i18n/language";
import { FormDialog } from "../ui/Dialog";
import { Labelled } from "../ui/Form";
import { ErrorNote, Note } from "../ui/States";
import { Conditions } from "./controls/Conditions";
import { Section } from "./controls/Section";
import { withKeys, type FormKind, type Keys } from "./document/nodes";
import { describePart, type Removal } from "./document/removal";
import { EditingContext, isWithin, problemOf, type Editing } from "./editing";
import styles from "./forms.module.css";
import { messages } from "./messages";
import { DataSection } from "./sections/DataSection";
import { ModelSections } from "./sections/ModelSections";
import { ReportSections } from "./sections/ReportSections";
import { useScope } from "./useScope";

const sharedKeys = ["label", "from", "joins", "where"];
const keysWithControls = {
  report: [...sharedKeys, "columns", "criteriaFields", "orderBy"],
  model: [...sharedKeys, "dimensions", "time", "measures", "detail"],
};

function RemovalDialog({
  removal,
  onConfirm,
  onClose,
}: {
  removal: Removal;
  onConfirm: () => void;
  onClose: () => void;
}) {
  const t = useMessages(messages);
  return (
    <FormDialog
      title={t.followersTitle}
      action={t.removeAll}
      isDangerous
      onSubmit={onConfirm}
      onClose={onClose}
    >
      <p>{t.followersHint}</p>
      <ul className={styles.followers}>
        {removal.followers.map((part, place) => (
          <li key={place}>
            <span className="muted">{t.parts[part.key]}</span> {describePart(part)}
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}

export function Form({ kind, draft, datasets }: { kind: FormKind; draft: Draft<Keys>; datasets: Dataset[] }) {
  const t = useMessages(messages);
  const { document, problems, change } = draft;
  const { scope, error } = useScope(document, datasets);
  const functions = useProjectFunctions();
  const [asked, ask] = useState<Removal>();
  const remove = (removal: Removal) =>
    removal.followers.length > 0 ? ask(removal) : change(removal.document);
  const editing: Editing = { kind, document, scope, datasets, functions, problems, change, remove };
  const problemAt = (key: string) => problemOf(problems, (path) => isWithin(path, key));
  const setText = (key: string, text: string) =>
    change(withKeys(document, { [key]: text || undefined }), key);
  const others = problems.filter(({ path }) => !keysWithControls[kind].some((key) => isWithin(path, key)));
  return (
    <EditingContext value={editing}>
      <div className={styles.section} data-path="" tabIndex={-1}>
        <Labelled label={t.title} problem={problemAt("label")}>
          <input value={textOf(document.label)} onChange={(event) => setText("label", event.target.value)} />
        </Labelled>
        {others.map(({ path, message }, place) => (
          <Note key={place} tone="danger">
            {path && <code>{path}: </code>}
            {message}
          </Note>
        ))}
        <ErrorNote error={error} />
        {"access" in document && <p className={styles.hint}>{t.hasAccess}</p>}
      </div>
      <DataSection />
      <Section title={t.conditions} hint={t.conditionsHint} path="where">
        <Conditions
          scope={scope}
          value={textOf(document.where)}
          problem={problemAt("where")}
          onChange={(sql) => setText("where", sql)}
        />
      </Section>
      {kind === "report" ? <ReportSections /> : <ModelSections />}
      {asked && (
        <RemovalDialog
          removal={asked}
          onClose={() => ask(undefined)}
          onConfirm={() => {
            change(asked.document);
            ask(undefined);
          }}
        />
      )}
    </EditingContext>
  );
}
