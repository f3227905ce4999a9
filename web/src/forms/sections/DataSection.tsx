import { ChevronDown, ChevronRight, Link2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Dataset } from "../../code/datasets";
import { keysOf, listOf, textOf } from "../../drafts/documents";
import { useMessages } from "../../i18n/language";
import { Labelled, Select } from "../../ui/Form";
import { Row } from "../../ui/Page";
import { Loading } from "../../ui/States";
import { shownDataset, useDatasetReading } from "../controls/choices";
import { Conditions } from "../controls/Conditions";
import { NameInput } from "../controls/inputs";
import { AddPicker, SelectPicker, type Choice } from "../controls/Picker";
import { ProblemText, RemoveButton, Section } from "../controls/Section";
import { readPair } from "../document/comparisons";
import { withItem, withKeys, type Keys } from "../document/nodes";
import { removal } from "../document/removal";
import { fieldsOf, type Scope, type Source } from "../document/scope";
import { takenAliases, withAlias, withFrom, withJoin } from "../document/sources";
import { suggestJoins, type Suggestion } from "../document/suggestions";
import { splitTerms } from "../document/terms";
import { problemOf, useEditing, useProblem } from "../editing";
import styles from "../forms.module.css";
import { messages } from "../messages";

const mostSuggestions = 8;

const shownSource = ({ dataset, described }: Source) =>
  shownDataset(described ?? { name: dataset, label: dataset });

/** `place` counts among the sources. */
function Alias({ place, children }: { place: number; children: ReactNode }) {
  const t = useMessages(messages);
  const { document, scope, datasets, change } = useEditing();
  const { dataset, alias } = scope.sources[place]!;
  return (
    <>
      <div className={styles.withAlias}>
        {children}
        <NameInput
          label={t.alias}
          value={alias}
          taken={takenAliases(scope.sources)}
          onRename={(next) => change(withAlias(document, scope, place, next))}
        />
      </div>
      {dataset && !datasets.some(({ name }) => name === dataset) && (
        <p className={styles.hint}>{t.fieldsUnknown}</p>
      )}
    </>
  );
}

/** Whether the condition leaves a part of the joined dataset's key free. */
function mayRepeat(condition: string, scope: Scope, { alias, described }: Source): boolean {
  const matched = splitTerms(condition).map((term) => readPair(term, scope, alias)?.own?.name);
  return condition !== "" && (described?.key ?? []).some((name) => !matched.includes(name));
}

function Join({ place, isOpen, onToggle }: { place: number; isOpen: boolean; onToggle: () => void }) {
  const t = useMessages(messages);
  const { kind, document, scope: whole, change, remove } = useEditing();
  const path = `joins[${place}]`;
  const problem = useProblem(path);
  const join = keysOf(listOf(document.joins)[place]);
  const sources = whole.sources.slice(0, place + 2);
  const source = sources.at(-1)!;
  const scope = { sources, fields: sources.flatMap(fieldsOf), computed: [], measures: [] };
  const condition = textOf(join.condition);
  const set = (changes: Keys) => change(withItem(document, "joins", place, withKeys(join, changes)), path);
  return (
    <li data-path={path} tabIndex={-1}>
      <div className={styles.summary}>
        <button type="button" className={styles.opener} aria-expanded={isOpen} onClick={onToggle}>
          {isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
          <span>{shownSource(source).label}</span>
          <code>{condition}</code>
        </button>
        <RemoveButton
          name={source.alias}
          onRemove={() => remove(removal(document, whole, { key: "joins", place }))}
        />
      </div>
      {isOpen ? (
        <div className={styles.details}>
          <Conditions
            scope={scope}
            joined={source.alias}
            value={condition}
            problem={problem}
            onChange={(next) => set({ condition: next })}
          />
          {kind === "report" && mayRepeat(condition, scope, source) && (
            <p className={styles.hint}>{t.mayRepeat}</p>
          )}
          <Alias place={place + 1}>
            <Labelled label={t.unmatched}>
              <Select
                value={textOf(join.type).toLowerCase() === "inner" ? "inner" : "left"}
                options={(["left", "inner"] as const).map((value) => ({ value, label: t.joinTypes[value] }))}
                onChange={(type) => set({ type: type === "left" ? undefined : type })}
              />
            </Labelled>
          </Alias>
        </div>
      ) : (
        <ProblemText problem={problem} />
      )}
    </li>
  );
}

function Joins() {
  const t = useMessages(messages);
  const { document, scope, datasets, problems, change } = useEditing();
  const joins = listOf(document.joins);
  const [open, setOpen] = useState<number>();
  const add = (dataset: Dataset, suggestion = suggestJoins(document, scope, [dataset])[0]) => {
    change(withJoin(document, scope, dataset, suggestion));
    setOpen(joins.length);
  };
  const reading = useDatasetReading(add);
  const suggested = (suggestion: Suggestion): Choice => ({
    label: suggestion.dataset.label,
    detail: suggestion.pairs.map(({ own, other }) => `${own ?? "…"} = ${suggestion.to}.${other}`).join(", "),
    group: t.suggested,
    icon: <Link2 className="muted" />,
    onPick: () =>
      suggestion.dataset.fields ? add(suggestion.dataset, suggestion) : reading.mutate(suggestion.dataset),
  });
  const choices = () => [
    ...suggestJoins(document, scope, datasets).slice(0, mostSuggestions).map(suggested),
    ...datasets.map((each) => ({
      ...shownDataset(each),
      group: t.allDatasets,
      onPick: () => reading.mutate(each),
    })),
  ];
  return (
    <>
      <ol className={styles.items} hidden={joins.length === 0}>
        {joins.map((_, place) => (
          <Join
            key={place}
            place={place}
            isOpen={place === open}
            onToggle={() => setOpen(place === open ? undefined : place)}
          />
        ))}
      </ol>
      <ProblemText problem={problemOf(problems, (path) => /^joins($|\.)/.test(path))} />
      {reading.isPending && <Loading />}
      <Row>
        <AddPicker label={t.addJoin} choices={choices} />
      </Row>
    </>
  );
}

export function DataSection() {
  const t = useMessages(messages);
  const { document, scope, datasets, remove } = useEditing();
  const from = scope.sources[0]!;
  const reading = useDatasetReading((dataset) => remove(withFrom(document, scope, dataset)));
  return (
    <Section title={t.data} path="from">
      <Alias place={0}>
        <div className={styles.captioned}>
          <span>{t.dataset}</span>
          <SelectPicker
            label={t.dataset}
            chosen={from.dataset ? shownSource(from) : undefined}
            choices={() =>
              datasets.map((each) => ({ ...shownDataset(each), onPick: () => reading.mutate(each) }))
            }
          />
        </div>
      </Alias>
      {reading.isPending && <Loading />}
      <ProblemText problem={useProblem("from")} />
      <Joins />
    </Section>
  );
}
