import { useQuery } from "@tanstack/react-query";
import { Boxes } from "lucide-react";
import { modelsQuery } from "../api/listings";
import type { Model } from "../api/types";
import type { PageProps } from "../app/routes";
import { listOf } from "../drafts/documents";
import { DraftActions } from "../drafts/DraftActions";
import { DraftNotices } from "../drafts/DraftNotices";
import { useDraft, type Draft } from "../drafts/useDraft";
import { useMessages } from "../i18n/language";
import { setUrlState, useUrlState } from "../routing/location";
import { Segmented } from "../ui/Form";
import { Page } from "../ui/Page";
import { EmptyState, Loaded } from "../ui/States";
import { Canvas } from "./Canvas";
import { textOf, type DashboardDocument } from "./document";
import { Dragging } from "./Dragging";
import { FieldList } from "./FieldList";
import { focusSettings, Inspector, ModelSelect } from "./Inspector";
import { messages } from "./messages";
import styles from "./panels.module.css";
import { Preview } from "./Preview";
import { BoardContext, useBoardOf } from "./useBoard";

interface Props {
  draft: Draft<DashboardDocument>;
  models: Model[];
}

function Workbench({ draft, models, model }: Props & { model: Model }) {
  const board = useBoardOf(draft, models, model);
  const listed = board.modelNamed(board.tiles[board.selected ?? -1]?.model);
  return (
    <BoardContext value={board}>
      <Dragging>
        <div className={styles.workbench}>
          <FieldList key={listed.name} usual={listed} />
          <Canvas />
          <Inspector />
        </div>
      </Dragging>
    </BoardContext>
  );
}

function Building({ draft, models }: Props) {
  const t = useMessages(messages);
  const model = models.find(({ name }) => name === draft.document.model);
  if (model) return <Workbench draft={draft} models={models} model={model} />;
  return (
    <EmptyState icon={Boxes} title={t.noModel(textOf(draft.document.model) ?? "")}>
      <ModelSelect draft={draft} models={models} />
    </EmptyState>
  );
}

function showProblem(path: string): void {
  const [, at] = /^tiles\[(\d+)\]/.exec(path) ?? [];
  setUrlState({ view: undefined, tile: at && Number(at) }, { replace: true });
  focusSettings();
}

const views = ["build", "preview"] as const;

export default function BuilderPage({ name }: PageProps) {
  const t = useMessages(messages);
  const opened = useDraft<DashboardDocument>("dashboard", name);
  const models = useQuery(modelsQuery);
  const [view, setView] = useUrlState<(typeof views)[number]>("view", "build");
  return (
    <Loaded query={opened}>
      {(draft) => (
        <Page
          title={textOf(draft.document.label) ?? name}
          layout={view === "build" ? "window" : "wide"}
          beside={
            <Segmented
              label={t.view}
              value={view}
              options={views.map((value) => ({ value, label: t.views[value] }))}
              onChange={setView}
            />
          }
          actions={
            <DraftActions
              draft={draft}
              isBlank={listOf(draft.document.tiles).length === 0}
              renderVersion={(version) => <Preview name={name} previewed={{ version }} />}
              onProblem={showProblem}
            />
          }
        >
          <DraftNotices draft={draft} />
          {view === "preview" ? (
            <Preview key={draft.history.past.length} name={name} previewed={{ document: draft.document }} />
          ) : (
            <Loaded query={models}>{(all) => <Building draft={draft} models={all} />}</Loaded>
          )}
        </Page>
      )}
    </Loaded>
  );
}
