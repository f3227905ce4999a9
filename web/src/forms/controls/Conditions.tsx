import { Code, Plus } from "lucide-react";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Row } from "../../ui/Page";
import { readComparison, readPair, writeComparison, writePair } from "../document/comparisons";
import type { Comparison, Pair } from "../document/comparisons";
import type { Scope } from "../document/scope";
import { areComparable } from "../document/suggestions";
import { faultyTerm, joinTerms, splitTerms } from "../document/terms";
import { useReading } from "../editing";
import styles from "../forms.module.css";
import { messages } from "../messages";
import { targetChoice } from "./choices";
import { ComparisonInputs, comparisonOn } from "./ComparisonInputs";
import { Expression, FieldSelect } from "./inputs";
import { AddPicker } from "./Picker";
import { ProblemText, RemoveButton } from "./Section";

/** With only `sql`, it is as the document has it, and is shown in the simplest way that fits. */
interface Term {
  sql: string;
  pair?: Pair;
  comparison?: Comparison;
  isCode?: boolean;
}

const ofPair = (pair: Pair): Term => ({ sql: writePair(pair), pair });
const ofComparison = (comparison: Comparison): Term => ({ sql: writeComparison(comparison), comparison });

function understood(term: Term, scope: Scope, joined?: string): Term {
  if (term.isCode || term.pair || term.comparison) return term;
  const pair = joined === undefined ? undefined : readPair(term.sql, scope, joined);
  return { ...term, pair, comparison: readComparison(term.sql, scope) };
}

interface TermProps {
  term: Term;
  scope: Scope;
  /** In a join's condition, the alias of the dataset that it joins. */
  joined?: string;
  problem?: string;
  onChange: (term: Term) => void;
}

function TermInputs({
  term: { sql, pair, comparison, isCode },
  scope,
  joined,
  problem,
  onChange,
}: TermProps) {
  const t = useMessages(messages);
  if (comparison) {
    return (
      <ComparisonInputs
        fields={scope.fields}
        comparison={comparison}
        onChange={(next) => onChange(ofComparison(next))}
      />
    );
  }
  if (!pair) {
    const onType = (next: string) => onChange({ sql: next, isCode: true });
    return (
      <Expression
        autoFocus={isCode}
        label={t.conditionSql}
        scope={scope}
        value={sql}
        problem={problem}
        onChange={onType}
      />
    );
  }
  const side = (key: keyof Pair, label: string) => (
    <FieldSelect
      label={label}
      fields={scope.fields.filter(({ alias }) => (alias === joined) === (key === "own"))}
      value={pair[key]}
      onChange={(field) => onChange(ofPair({ ...pair, [key]: field }))}
    />
  );
  return (
    <div className={styles.pair}>
      {side("own", t.ownField)}={side("other", t.otherField)}
      <ProblemText problem={areComparable(pair.own?.type, pair.other?.type) ? undefined : t.typesDiffer} />
    </div>
  );
}

interface Props extends Omit<TermProps, "term" | "onChange"> {
  value: string;
  onChange: (sql: string) => void;
}

/** One SQL condition, as rows that must all hold. A row that is not touched keeps its text. */
export function Conditions({ value, onChange, ...shared }: Props) {
  const t = useMessages(messages);
  const { scope, joined, problem } = shared;
  const [kept, keep] = useReading(value, (sql): Term[] =>
    joined !== undefined && !sql ? [ofPair({})] : splitTerms(sql).map((each) => ({ sql: each })),
  );
  const terms = kept.map((term) => understood(term, scope, joined));
  const set = (next: Term[]) => {
    const sql = joinTerms(next.map((term) => term.sql));
    keep(next, sql);
    onChange(sql);
  };
  const faulty = faultyTerm(
    terms.map(({ sql, pair, comparison }) => (pair || comparison ? "" : sql)),
    scope,
    problem ?? "",
  );
  const add = (term: Term) => set([...kept, term]);
  return (
    <>
      {terms.map((term, place) => (
        <div key={place} role="group" aria-label={t.condition(place + 1)} className={styles.term}>
          <TermInputs
            {...shared}
            problem={place === faulty ? problem : undefined}
            term={term}
            onChange={(next) => set(kept.with(place, next))}
          />
          {(term.pair ?? term.comparison) && (
            <Button
              small
              variant="quiet"
              icon={Code}
              label={t.editAsSql}
              onClick={() => set(kept.with(place, { sql: term.sql, isCode: true }))}
            />
          )}
          <RemoveButton name={t.condition(place + 1)} onRemove={() => set(kept.toSpliced(place, 1))} />
          {!term.sql && <p className={styles.pending}>{t.notApplied}</p>}
          {place === faulty && <ProblemText problem={problem} />}
        </div>
      ))}
      {faulty < 0 && <ProblemText problem={problem} />}
      <Row>
        {joined === undefined ? (
          <AddPicker
            label={t.addCondition}
            choices={() =>
              scope.fields.map((field) => targetChoice(field, () => add(ofComparison(comparisonOn(field)))))
            }
          />
        ) : (
          <Button small icon={Plus} onClick={() => add(ofPair({}))}>
            {t.addPair}
          </Button>
        )}
        <Button small variant="quiet" icon={Code} onClick={() => add({ sql: "", isCode: true })}>
          {t.addSqlCondition}
        </Button>
      </Row>
    </>
  );
}
