import type { Criterion, Field, MeasureChoice, Model } from "../api/types";
import { criteriaOn } from "../filters/selection";
import { type Measure } from "../query/choices";
import type { Cell } from "../query/columns";
import { setUrlState, useUrlState } from "../routing/location";
import { isNumeric } from "../values/types";
import { useTimeline } from "./useTimeline";

const USUAL_MEASURES = 4;

/** Those of the fields that a key of the URL names. A link stays good when the model has since lost one. */
function useShown(key: string, fields: Field[], usual: Field[]): [Field[], (ids: string[]) => void] {
  const [ids, setIds] = useUrlState(
    key,
    usual.map(({ fieldId }) => fieldId),
  );
  return [fields.filter(({ fieldId }) => ids.includes(fieldId)), setIds];
}

interface OpenRows {
  criteria: Criterion[];
  cell: Cell;
  measure: MeasureChoice;
}

/** What every part of the page shares. All of it is in the URL. */
export function useExploration(model: Model) {
  const [criteria] = useUrlState<Criterion[]>("criteria", []);
  const timeline = useTimeline(model, criteria);
  const rankable = model.dimensions.filter(
    ({ fieldId, type }) => fieldId !== model.time && !["json", "list", "binary"].includes(type),
  );
  const [measures, showMeasures] = useShown(
    "measures",
    model.measures,
    model.measures.slice(0, USUAL_MEASURES),
  );
  const [dimensions, showDimensions] = useShown("dimensions", rankable, rankable);
  const [openedRows, setOpenedRows] = useUrlState<OpenRows | undefined>("rows", undefined);

  function setCriteria(next: Criterion[]) {
    const keepsRange = JSON.stringify(criteriaOn(next, model.time ?? "")) === JSON.stringify(timeline?.range);
    setUrlState({
      criteria: next.length > 0 ? next : undefined,
      ...(!keepsRange && { zoomedFrom: undefined }),
    });
  }

  const openRows = (criteria: Criterion[], cell: Cell, measure: MeasureChoice) =>
    setOpenedRows({ criteria, cell, measure });

  return {
    model,
    criteria,
    setCriteria,
    timeline,
    shift: timeline?.shift,
    measures,
    showMeasures,
    rankable,
    dimensions,
    showDimensions,
    openedRows,
    openRows: model.detail ? openRows : undefined,
    closeRows: () => setOpenedRows(undefined),
  };
}

export type Exploration = ReturnType<typeof useExploration>;

/** The measure, then what a comparison adds to it: its earlier value, the difference and the percentage. */
export function withComparison({ fieldId: name, type }: Field, shift: string | undefined): Measure[] {
  if (!shift) return [{ name }];
  const changes = isNumeric(type) ? (["difference", "relative"] as const) : [];
  return [{ name }, { name, shift }, ...changes.map((change) => ({ name, shift, change }))];
}
