import { useQuery } from "@tanstack/react-query";
import { api, send } from "../api/client";
import { modelsQuery } from "../api/listings";
import type { Criterion, MeasureChoice, Model, Schemas } from "../api/types";
import { ExportMenu } from "../export/ExportMenu";
import { FixedChip } from "../filters/Chip";
import { phrases } from "../filters/messages";
import { isEverything } from "../filters/selection";
import { describeCriterion, describeValue, fieldAmong } from "../filters/words";
import { useLanguage, useMessages, type Language } from "../i18n/language";
import { measureBehind, measureOf } from "../query/choices";
import { measureLabel } from "../query/labels";
import { Dialog } from "../ui/Dialog";
import { Row } from "../ui/Page";
import { formatPeriod } from "../values/periods";
import { messages } from "./messages";
import { PagedGrid } from "./PagedGrid";

interface Question {
  criteria?: Criterion[];
  cell?: Schemas["RowsRequest"]["cell"];
  measure?: MeasureChoice;
}

/** What the rows have in common, in words. */
function describe(
  { criteria = [], cell = [], measure }: Question,
  model: Model,
  language: Language,
): string[] {
  const fields = [...model.dimensions, ...model.measures];
  const ofCell = cell.map(({ name, grain, value }) => {
    const { displayName, type } = fieldAmong(fields, name);
    const isPeriod = grain && typeof value === "string";
    const words = isPeriod ? formatPeriod(value, grain, language) : describeValue(value, type, language);
    return phrases[language].labelled(displayName, words);
  });
  const ofMeasure = measure
    ? [measureLabel(fieldAmong(fields, measureOf(measure).name), measure, language)]
    : [];
  const binding = criteria.filter((criterion) => !isEverything(criterion));
  return [
    ...new Set([
      ...ofMeasure,
      ...ofCell,
      ...binding.map((criterion) => describeCriterion(criterion, fields, language)),
    ]),
  ];
}

/** The rows behind a number. `model` is the model's name. */
export function RowsDialog({
  model: name,
  onClose,
  ...given
}: Question & { model: string; onClose: () => void }) {
  const t = useMessages(messages);
  const language = useLanguage();
  const model = useQuery(modelsQuery).data?.find((each) => each.name === name);
  const question = {
    criteria: given.criteria,
    cell: given.cell,
    measure: given.measure && measureBehind(given.measure),
  };
  const path = { name };
  return (
    <Dialog title={t.rowsBehind} size="full" onClose={onClose}>
      <PagedGrid
        label={t.rowsBehind}
        queryKey={["rows", name, question]}
        fetchPage={(page, signal) =>
          api("post", "/models/{name}/rows", { path, body: { ...question, ...page }, signal })
        }
        filters={
          <Row>
            {model &&
              describe(question, model, language).map((words) => <FixedChip key={words} words={words} />)}
          </Row>
        }
        actions={(orderBy) =>
          model?.mayExport && (
            <ExportMenu
              name={model.label}
              request={(format, signal) =>
                send("post", "/models/{name}/rows/export", {
                  path,
                  query: { format },
                  body: { ...question, orderBy },
                  signal,
                })
              }
            />
          )
        }
      />
    </Dialog>
  );
}
