import { useQuery } from "@tanstack/react-query";
import { useMemo, useRef } from "react";
import { datasetsQuery } from "../code/datasets";
import { useUrlText } from "../code/useUrlText";
import { textOf } from "../drafts/documents";
import { DraftActions } from "../drafts/DraftActions";
import { DraftNotices } from "../drafts/DraftNotices";
import { Problems } from "../drafts/Problems";
import { useDraft, type Draft } from "../drafts/useDraft";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { useUrlState } from "../routing/location";
import { classes } from "../ui/classes";
import { Segmented } from "../ui/Form";
import { Page } from "../ui/Page";
import { Badge, Loaded } from "../ui/States";
import { useDebounced } from "../ui/useDebounced";
import { type FormKind, type Keys } from "./document/nodes";
import { readYaml } from "./document/yamlText";
import { isWithin } from "./editing";
import { Form } from "./Form";
import styles from "./FormPage.module.css";
import { messages } from "./messages";
import { Preview } from "./Preview";
import { YamlPane } from "./YamlPane";

const views = ["preview", "both", "yaml"] as const;

function showPath(form: HTMLElement, path: string): void {
  const parts = [...form.querySelectorAll<HTMLElement>("[data-path]")];
  const part = parts.findLast(({ dataset }) => isWithin(path, dataset.path ?? "")) ?? parts[0];
  part?.scrollIntoView({ block: "center" });
  part?.focus();
}

function Editor({ kind, draft }: { kind: FormKind; draft: Draft<Keys> }) {
  const t = useMessages(messages);
  const { kinds } = useMessages(common);
  const { name, document } = draft;
  const datasets = useQuery(datasetsQuery);
  const form = useRef<HTMLDivElement>(null);
  const [view, setView] = useUrlState<(typeof views)[number]>("view", "both");
  const [typed, setUnreadable] = useUrlText<string | null>("yaml", null);
  // Sound YAML is there only if a link has brought it, and must not pass for the document.
  const unreadable = useMemo(() => (typed !== null && "fault" in readYaml(typed) ? typed : null), [typed]);
  const settled = useDebounced(document, 300);
  const isWaiting = unreadable !== null;
  const showProblem = (path: string) => showPath(form.current!, path);
  const problems = draft.problems.length > 0 && <Problems draft={draft} onSelect={showProblem} />;
  const actions = (
    <DraftActions
      draft={draft}
      onProblem={showProblem}
      renderVersion={(version, old) => (
        <div className={styles.version}>
          <Preview kind={kind} name={name} document={old} version={version} />
        </div>
      )}
    />
  );
  return (
    <Page
      layout="window"
      title={textOf(document.label) || name}
      beside={<Badge>{kinds[kind]}</Badge>}
      actions={actions}
    >
      <DraftNotices draft={draft} />
      <div className={styles.panes}>
        <div ref={form} inert={isWaiting} className={classes(styles.form, isWaiting && styles.waiting)}>
          <Loaded query={datasets}>{(all) => <Form kind={kind} draft={draft} datasets={all} />}</Loaded>
        </div>
        <div className={styles.beside}>
          <div className={styles.views}>
            <Segmented
              label={t.beside}
              value={view}
              options={views.map((value) => ({ value, label: t.views[value] }))}
              onChange={setView}
            />
          </div>
          {view !== "yaml" && (
            <section className={styles.preview} aria-label={t.views.preview}>
              <Preview kind={kind} name={name} document={settled} problems={problems} />
            </section>
          )}
          {(view !== "preview" || isWaiting) && (
            <YamlPane
              document={document}
              problems={draft.problems}
              onChange={(next) => draft.change(next, "yaml")}
              unreadable={unreadable}
              onUnreadable={setUnreadable}
            />
          )}
        </div>
      </div>
    </Page>
  );
}

export function FormPage({ kind, name }: { kind: FormKind; name: string }) {
  return (
    <Loaded query={useDraft<Keys>(kind, name)}>{(draft) => <Editor kind={kind} draft={draft} />}</Loaded>
  );
}
