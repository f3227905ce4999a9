import { useQuery } from "@tanstack/react-query";
import { LayoutDashboard, Pencil } from "lucide-react";
import { lazy, Suspense } from "react";
import { modelsQuery } from "../api/listings";
import type { Model } from "../api/types";
import { Missing } from "../app/Missing";
import type { PageProps } from "../app/routes";
import { useHasRole } from "../app/session";
import { CriteriaBar } from "../filters/CriteriaBar";
import { FavouriteButton } from "../home/FavouriteButton";
import { useVisit } from "../home/useVisit";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { useUrlState } from "../routing/location";
import { LinkButton } from "../ui/Button";
import { Segmented } from "../ui/Form";
import { Page } from "../ui/Page";
import { Loaded, Loading } from "../ui/States";
import styles from "./Controls.module.css";
import { useExploration } from "./exploration";
import { messages } from "./messages";
import { Overview } from "./Overview";
import { useRanking } from "./ranking";
import { seedOf } from "./seed";
import { useShelves } from "./shelves";
import { DaysWithData, TimeControls } from "./TimeControls";

const PivotPane = lazy(() => import("./PivotPane"));
const RowsDialog = lazy(async () => ({ default: (await import("../grid/RowsDialog")).RowsDialog }));

const views = ["overview", "pivot"] as const;

function Explorer({ model }: { model: Model }) {
  const t = useMessages(messages);
  const { edit } = useMessages(common);
  const exploration = useExploration(model);
  const { criteria, setCriteria, timeline, openedRows, closeRows } = exploration;
  const ranking = useRanking(exploration);
  const [shelves] = useShelves(exploration);
  const [view, setView] = useUrlState<(typeof views)[number]>("view", "overview");
  const hasMeasures = model.measures.length > 0;
  const isPivot = view === "pivot" && hasMeasures;
  const isEditor = useHasRole("editor");
  useVisit("model", model.name);
  const actions = (
    <>
      {hasMeasures && (
        <Segmented
          label={t.view}
          value={view}
          options={views.map((value) => ({ value, label: t.views[value] }))}
          onChange={setView}
        />
      )}
      {isEditor && (
        <>
          <LinkButton
            icon={LayoutDashboard}
            href={links.create("dashboard", {
              seed: seedOf(exploration, ranking, isPivot ? shelves : undefined),
            })}
          >
            {t.makeDashboard}
          </LinkButton>
          <LinkButton variant="quiet" icon={Pencil} href={links.edit("model", model.name)}>
            {edit}
          </LinkButton>
        </>
      )}
    </>
  );
  return (
    <Page
      title={model.label}
      layout="window"
      beside={
        <>
          <FavouriteButton kind="model" name={model.name} />
          {timeline && <DaysWithData timeline={timeline} />}
        </>
      }
      actions={actions}
    >
      <div className={styles.criteria}>
        <CriteriaBar
          fields={model.dimensions}
          criteria={criteria}
          onChange={setCriteria}
          pinned={timeline ? [timeline.field.fieldId] : []}
          values={{ model: model.name }}
        />
        {timeline && <TimeControls timeline={timeline} hasMeasures={hasMeasures} />}
      </div>
      <div className={styles.content}>
        <Suspense fallback={<Loading />}>
          {isPivot ? (
            <PivotPane exploration={exploration} />
          ) : (
            <Overview exploration={exploration} ranking={ranking} />
          )}
        </Suspense>
      </div>
      <Suspense>
        {openedRows && <RowsDialog model={model.name} {...openedRows} onClose={closeRows} />}
      </Suspense>
    </Page>
  );
}

export default function ExplorePage({ name }: PageProps) {
  return (
    <Loaded query={useQuery(modelsQuery)}>
      {(models) => {
        const model = models.find((each) => each.name === name);
        return model ? <Explorer model={model} /> : <Missing kind="model" />;
      }}
    </Loaded>
  );
}
