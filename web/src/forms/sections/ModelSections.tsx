import { flagOf, textOf } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { Segmented } from "../../ui/Form";
import { Row } from "../../ui/Page";
import { ColumnList } from "../controls/ColumnList";
import { MomentSelect } from "../controls/MomentSelect";
import { ProblemText, Section } from "../controls/Section";
import { itemsOf, readColumn, withKeys } from "../document/nodes";
import { fieldsOf, named, dimensionsOf, referenceTo } from "../document/scope";
import { useEditing, useProblem } from "../editing";
import { messages } from "../messages";
import { MeasuresSection } from "./MeasuresSection";

function Detail() {
  const t = useMessages(messages);
  const { document, scope, change } = useEditing();
  const problem = useProblem("detail");
  const isListed = itemsOf(document, "detail").length > 0;
  const dimensions = itemsOf(document, "dimensions").map((node) => readColumn(node).name);
  const nodes = {
    usual: undefined,
    listed: dimensions.length > 0 ? dimensions : fieldsOf(scope.sources[0]!).slice(0, 1).map(referenceTo),
    none: "false",
  };
  const way = isListed ? "listed" : flagOf(document.detail) === false ? "none" : "usual";
  return (
    <Section title={t.detail} hint={t.detailHint} path="detail">
      <Row>
        <Segmented
          label={t.detailColumns}
          value={way}
          options={(["usual", "listed", "none"] as const).map((value) => ({
            value,
            label: t.detailWays[value],
          }))}
          onChange={(next) => next !== way && change(withKeys(document, { detail: nodes[next] }))}
        />
      </Row>
      {isListed ? <ColumnList path="detail" /> : <ProblemText problem={problem} />}
    </Section>
  );
}

export function ModelSections() {
  const t = useMessages(messages);
  const { document, scope, change } = useEditing();
  const usualTime = named(dimensionsOf(document, scope), scope.sources[0]?.described?.time ?? "");
  return (
    <>
      <Section title={t.dimensions} hint={t.dimensionsHint} path="dimensions">
        <ColumnList path="dimensions" />
        <div data-path="time" tabIndex={-1}>
          <MomentSelect
            label={t.time}
            hint={t.timeHint}
            problem={useProblem("time")}
            none={usualTime ? t.usualTime(usualTime.label) : t.noTime}
            describe={(label) => label}
            value={textOf(document.time)}
            onChange={(time) => change(withKeys(document, { time }))}
          />
        </div>
      </Section>
      <MeasuresSection />
      <Detail />
    </>
  );
}
