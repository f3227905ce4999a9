import { ArrowLeft, SearchX } from "lucide-react";
import { useMemo } from "react";
import type { Comparison, Field, Query, Scalar, SortKey } from "../api/types";
import { isAmong, selectionIn, toggleValue } from "../filters/selection";
import { parseValue } from "../filters/typed";
import { DataGrid } from "../grid/DataGrid";
import { useLanguage, useMessages } from "../i18n/language";
import { measureId } from "../query/choices";
import { cellOf, columnsOf } from "../query/columns";
import { headingLabel } from "../query/labels";
import { alignedPercentages } from "../query/percentages";
import { useUrlState } from "../routing/location";
import { Button } from "../ui/Button";
import { Card, Row } from "../ui/Page";
import { SearchBox } from "../ui/SearchBox";
import { EmptyState, Loaded } from "../ui/States";
import { useDebounced } from "../ui/useDebounced";
import type { Exploration } from "./exploration";
import { messages } from "./messages";
import styles from "./Overview.module.css";
import { QueryExport } from "./QueryExport";
import { rankingQuery, type Ranking } from "./ranking";
import { SelectionActions } from "./SelectionActions";
import { useAnswer, type Answered } from "./useAnswer";

const SHOWN = 1000;
/** With more, a model's table has the measures that the page shows. */
const MOST_MEASURES = 50;

/** Text is searched for a part, and any other value is looked up whole. */
function searchFor(text: string, { fieldId, type }: Field): Comparison {
  if (type === "string") return { fieldId, operator: "contains", values: [text] };
  const value = parseValue(text, type);
  return { fieldId, operator: "in", values: value === undefined ? [] : [value] };
}

function tableQuery(
  field: Field,
  exploration: Exploration,
  ranking: Ranking,
  search: string,
  sort: SortKey[],
): Query {
  const { model } = exploration;
  const ranked = rankingQuery(exploration, ranking, field.fieldId);
  const others = (model.measures.length > MOST_MEASURES ? exploration.measures : model.measures)
    .filter((measure) => measure !== ranking.field)
    .map(({ fieldId }) => ({ name: fieldId }));
  // Under a search, a share would be of the values found.
  const measures = [...ranking.columns.filter(({ share }) => !(share && search)), ...others];
  const ids = [field.fieldId, ...measures.map((choice) => measureId(choice))];
  const orderBy = sort.filter(({ fieldId }) => ids.includes(fieldId));
  return {
    ...ranked,
    measures,
    criteria: [...ranked.criteria!, ...(search ? [searchFor(search, field)] : [])],
    orderBy: orderBy.length > 0 ? orderBy : ranked.orderBy,
  };
}

interface DimensionTableProps {
  field: Field;
  exploration: Exploration;
  ranking: Ranking;
  onClose: () => void;
}

function Values(props: DimensionTableProps & Answered & { onSort: (orderBy: SortKey[]) => void }) {
  const { field, exploration, query, answer, onSort } = props;
  const { criteria, setCriteria, openRows } = exploration;
  const t = useMessages(messages);
  const language = useLanguage();
  const rows = useMemo(() => answer.rows.slice(0, SHOWN), [answer]);
  const { dimensions, measures } = columnsOf(
    query,
    answer,
    language,
    alignedPercentages(answer.headers, rows),
  );
  const headers = [
    field,
    ...measures.map((each, place) => ({
      ...each.field,
      displayName: headingLabel(measures, place, language),
    })),
  ];
  const chosen = selectionIn(criteria, field.fieldId)?.values ?? [];
  const activate = (index: number, column: number) => {
    const [row, measure] = [rows[index]!, measures[column - 1]];
    if (measure && openRows) openRows(query.criteria!, cellOf(dimensions, row), measure.choice);
    else setCriteria(toggleValue(criteria, field.fieldId, row[0] as Scalar));
  };
  if (rows.length === 0) return <EmptyState icon={SearchX} title={t.nothingMatches} />;
  return (
    <>
      <DataGrid
        label={field.displayName}
        headers={headers}
        rows={rows}
        showing={[{}, ...measures.map(({ choice }) => ({ isMeasure: true, signed: Boolean(choice.change) }))]}
        orderBy={query.orderBy}
        onSort={(orderBy) => onSort(orderBy.length > 0 ? orderBy : [{ fieldId: query.orderBy![0]!.fieldId }])}
        onActivate={activate}
        isSelected={(index) => isAmong(chosen, rows[index]![0] as Scalar)}
      />
      <p className={styles.count} role="status">
        {answer.rows.length > SHOWN ? t.firstValues(SHOWN.toLocaleString("en")) : t.valueCount(rows.length)}
      </p>
    </>
  );
}

/** One dimension's values with every measure. */
export default function DimensionTable(props: DimensionTableProps) {
  const { field, exploration, ranking, onClose } = props;
  const t = useMessages(messages);
  const [search, setSearch] = useUrlState("search", "");
  const [sort, setSort] = useUrlState<SortKey[]>("sort", []);
  const query = tableQuery(field, exploration, ranking, useDebounced(search.trim(), 200), sort);
  const values = useAnswer({ ...query, limit: SHOWN + 1 });
  const prompt = field.type === "string" ? t.search : t.findWhole;
  return (
    <Card className={styles.expanded} aria-label={field.displayName}>
      <Row>
        <Button variant="quiet" icon={ArrowLeft} label={t.allDimensions} autoFocus onClick={onClose} />
        <h2>{field.displayName}</h2>
        <SelectionActions field={field} exploration={exploration} />
        {field.type !== "boolean" && (
          <SearchBox label={prompt} value={search} onChange={(text) => setSearch(text, { replace: true })} />
        )}
        <QueryExport model={exploration.model} name={field.displayName} query={query} />
      </Row>
      <div className={styles.values} aria-busy={values.isOutdated}>
        <Loaded query={values}>{(answered) => <Values {...props} {...answered} onSort={setSort} />}</Loaded>
      </div>
    </Card>
  );
}
