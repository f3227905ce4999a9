import { useMutation, useQuery } from "@tanstack/react-query";
import { FileClock, RotateCcw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { stringify } from "yaml";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { useMe } from "../app/session";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Dialog, FormDialog } from "../ui/Dialog";
import { Labelled, Segmented, Select, textIn } from "../ui/Form";
import { Row } from "../ui/Page";
import { moveFocusByArrows } from "../ui/Popover";
import { Badge, EmptyState, Loaded, Note } from "../ui/States";
import { toast } from "../ui/Toast";
import { formatMoment } from "../values/moments";
import { Changes } from "./Changes";
import styles from "./drafts.module.css";
import { messages } from "./messages";
import { forgetAnswers, versionQuery, type ResourceDocument } from "./resources";
import type { AnyDraft } from "./useDraft";

export type RenderVersion = (version: number, document: ResourceDocument) => ReactNode;

interface Props {
  draft: AnyDraft;
  renderVersion?: RenderVersion;
  onClose: () => void;
}

type Versions = Schemas["ResourceVersion"][];

function RollBackDialog(props: Props & { current: number; to: number; onDone: () => void }) {
  const { draft, current, to, onClose, onDone } = props;
  const t = useMessages(messages);
  const rollBack = useMutation({
    mutationFn: (note: string) =>
      api("post", "/resources/{kind}/{name}/rollback", {
        path: draft.session.id,
        body: { version: current, to, note },
      }),
    onSuccess: async ({ version }) => {
      await draft.session.refresh();
      toast(t.rolledBack(to, version));
      onDone();
    },
    onSettled: forgetAnswers,
  });
  return (
    <FormDialog
      title={t.rollBackTo(to)}
      size="medium"
      action={t.rollBack}
      progress={rollBack}
      onSubmit={(form) => rollBack.mutate(textIn(form, "note"))}
      onClose={onClose}
    >
      <p>{t.rollBackHint(to)}</p>
      {draft.revision > 0 && <Note>{t.draftStays}</Note>}
      <Labelled label={t.note}>
        <input name="note" maxLength={2000} autoComplete="off" />
      </Labelled>
      <Changes id={draft.session.id} from={current} to={to} />
    </FormDialog>
  );
}

function VersionDetail(props: Props & { version: number; versions: Versions }) {
  const { draft, version, versions, renderVersion, onClose } = props;
  const t = useMessages(messages);
  const others = versions.map((each) => each.version).filter((each) => each !== version);
  const views = [others.length > 0 && "changes", renderVersion && "view", "definition"] as const;
  const offered = views.filter((view) => typeof view === "string");
  const [view, setView] = useState(offered[0]!);
  const [other, setOther] = useState(others.find((each) => each < version) ?? others.at(-1) ?? version);
  const [isRollingBack, setRollingBack] = useState(false);
  const current = versions[0]!.version;
  const query = useQuery(versionQuery(draft.session.id, version));
  return (
    <div className={styles.detail}>
      <Row>
        <Segmented
          label={t.version(version)}
          value={view}
          options={offered.map((value) => ({ value, label: t.views[value] }))}
          onChange={setView}
        />
        {view === "changes" && (
          <Select
            aria-label={t.compareWith}
            value={other}
            options={others.map((value) => ({ value, label: t.against(value) }))}
            onChange={setOther}
          />
        )}
        {version !== current && !draft.state.archived && (
          <Button icon={RotateCcw} className={styles.atEnd} onClick={() => setRollingBack(true)}>
            {t.rollBackTo(version)}
          </Button>
        )}
      </Row>
      {view === "changes" ? (
        <Changes id={draft.session.id} from={other} to={version} />
      ) : (
        <Loaded query={query}>
          {(document) =>
            view === "view" ? renderVersion?.(version, document) : <pre>{stringify(document)}</pre>
          }
        </Loaded>
      )}
      {isRollingBack && (
        <RollBackDialog
          draft={draft}
          current={current}
          to={version}
          onClose={() => setRollingBack(false)}
          onDone={onClose}
        />
      )}
    </div>
  );
}

function VersionList({ versions, ...props }: Props & { versions: Versions }) {
  const t = useMessages(messages);
  const { timeZone } = useMe()!;
  const [chosen, setChosen] = useState(versions[0]?.version);
  if (chosen === undefined) return <EmptyState icon={FileClock} title={t.neverPublished} />;
  return (
    <div className={styles.history}>
      <ol className={styles.versions} aria-label={t.versions} onKeyDown={moveFocusByArrows}>
        {versions.map(({ version, author, time, note, door }, place) => (
          <li key={version}>
            <button type="button" aria-current={version === chosen} onClick={() => setChosen(version)}>
              <strong>
                {t.version(version)} {place === 0 && <Badge tone="good">{t.current}</Badge>}{" "}
                {door === "file" && <Badge>{t.fromFile}</Badge>}
              </strong>
              {note && <span>{note}</span>}
              <small>{[author, formatMoment(time, timeZone)].filter(Boolean).join(" · ")}</small>
            </button>
          </li>
        ))}
      </ol>
      <VersionDetail key={chosen} {...props} version={chosen} versions={versions} />
    </div>
  );
}

export function HistoryDialog(props: Props) {
  const t = useMessages(messages);
  const path = props.draft.session.id;
  const query = useQuery({
    queryKey: ["versions", path],
    queryFn: ({ signal }) => api("get", "/resources/{kind}/{name}/versions", { path, signal }),
    gcTime: 0,
  });
  return (
    <Dialog title={t.history} size="full" onClose={props.onClose}>
      <Loaded query={query}>{({ versions }) => <VersionList {...props} versions={versions} />}</Loaded>
    </Dialog>
  );
}
