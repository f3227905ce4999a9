import { Divide, Sigma } from "lucide-react";
import { useState } from "react";
import { listOf } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Row } from "../../ui/Page";
import { ColumnRows } from "../controls/ColumnRows";
import { AddPicker, type Choice } from "../controls/Picker";
import { Section } from "../controls/Section";
import { withMeasure } from "../document/defaults";
import { aggregateNames, aggregates, firstFormula, writeMeasure, type Recipe } from "../document/measures";
import { useEditing } from "../editing";
import { labelOfMeasure, messages } from "../messages";
import { MeasureEditor } from "./MeasureEditor";

export function MeasuresSection() {
  const t = useMessages(messages);
  const { document, scope, change } = useEditing();
  const [open, setOpen] = useState<number>();
  const nodes = listOf(document.measures);
  const add = (recipe: Recipe) => {
    change(withMeasure(document, scope, recipe, labelOfMeasure(recipe, t)));
    setOpen(nodes.length);
  };
  const choiceOf = (recipe: Recipe): Choice => ({
    label: labelOfMeasure(recipe, t),
    detail: writeMeasure(recipe),
    group: t.ways[recipe.way],
    icon: <Sigma className="muted" />,
    onPick: () => add(recipe),
  });
  const choices = () => [
    choiceOf({ way: "rows", filter: "" }),
    ...aggregateNames.flatMap((way) =>
      scope.fields
        .filter(({ type }) => aggregates[way].fits(type))
        .map((field) => choiceOf({ way, field, filter: "" })),
    ),
  ];
  const formula = firstFormula(scope.measures);
  return (
    <Section title={t.measures} hint={t.measuresHint} path="measures">
      <ColumnRows
        path="measures"
        nodes={nodes}
        open={open}
        onOpen={setOpen}
        definitionOf={(place) => <MeasureEditor place={place} />}
      />
      <Row>
        <AddPicker label={t.addMeasure} choices={choices} />
        <Button
          small
          variant="quiet"
          icon={Divide}
          disabled={!formula}
          onClick={() => formula && add(formula)}
        >
          {t.addFormula}
        </Button>
      </Row>
    </Section>
  );
}
