import { parseNumber } from "../../filters/typed";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Select } from "../../ui/Form";
import { isNumeric } from "../../values/types";
import { operatorsFor, rules, valueTypeOf, type Comparison, type Operator } from "../document/comparisons";
import type { FieldTarget } from "../document/scope";
import styles from "../forms.module.css";
import { messages } from "../messages";
import { FieldSelect } from "./inputs";
import { ProblemText } from "./Section";
import { ValuePicker } from "./ValuePicker";

interface Props {
  comparison: Comparison;
  onChange: (comparison: Comparison) => void;
}

/** Keeps the operator and the values of `old` where they suit the field. */
export function comparisonOn(field: FieldTarget, old?: Comparison): Comparison {
  if (old?.field.type === field.type) return { ...old, field };
  return { field, operator: operatorsFor(field.type)[0]!, values: field.type === "boolean" ? ["true"] : [] };
}

function Values({ comparison, onChange }: Props) {
  const t = useMessages(messages);
  const { yes, no } = useMessages(common);
  const { operator, values } = comparison;
  const { takes } = rules[operator];
  const type = valueTypeOf(comparison);
  const set = (next: string[]) => onChange({ ...comparison, values: next });
  if (takes === "none") return null;
  if (type === "boolean") {
    const options = [
      { value: "true", label: yes },
      { value: "false", label: no },
    ];
    return (
      <Select
        aria-label={t.value}
        value={values[0] ?? ""}
        options={options}
        onChange={(value) => set([value])}
      />
    );
  }
  if (takes === "list") {
    return (
      <textarea
        aria-label={t.valueList}
        placeholder={t.valueList}
        value={values.join("\n")}
        onChange={(event) => set(event.target.value.split("\n"))}
      />
    );
  }
  const labels = { one: [t.value], days: [t.days], two: [t.lowest, t.highest] }[takes];
  return labels.map((label, place) => (
    <input
      key={place}
      aria-label={label}
      placeholder={label}
      type={type === "date" || type === "time" ? type : "text"}
      value={values[place] ?? ""}
      onChange={(event) =>
        set(labels.map((_, other) => (other === place ? event.target.value : (values[other] ?? ""))))
      }
    />
  ));
}

const takingWholeValues: Operator[] = ["eq", "ne", "differs", "in", "notIn"];

function OfferedValues({ comparison, onChange }: Props) {
  const { field, operator, values } = comparison;
  const chosen = rules[operator].takes === "list" ? values.filter(Boolean) : undefined;
  const toggled = (value: string) =>
    chosen?.includes(value) ? chosen.filter((each) => each !== value) : [...(chosen ?? []), value];
  return (
    <div className={styles.offered}>
      <Values comparison={comparison} onChange={onChange} />
      <ValuePicker
        field={field}
        chosen={chosen}
        onPick={(value) => onChange({ ...comparison, values: toggled(value) })}
      />
    </div>
  );
}

export function ComparisonInputs({ fields, comparison, onChange }: Props & { fields: FieldTarget[] }) {
  const t = useMessages(messages);
  const { field, operator, values } = comparison;
  const type = valueTypeOf(comparison);
  const words = {
    ...t.operators,
    ...((type === "date" || type === "time" || operator === "since") && t.timeOperators),
  };
  // People expect "is not" to keep the rows with no value, so SQL's `<>` is shown only where it was written.
  const operators = operatorsFor(field.type).filter((each) => each !== "differs" || each === operator);
  const faulty = isNumeric(type) ? values.find((value) => value && !parseNumber(value)) : undefined;
  return (
    <div className={styles.comparison}>
      <FieldSelect
        label={t.field}
        fields={fields}
        value={field}
        onChange={(next) => onChange(comparisonOn(next, comparison))}
      />
      <Select
        aria-label={t.operator}
        value={operator}
        options={operators.map((value) => ({ value, label: words[value] }))}
        onChange={(next) => {
          const changed = { ...comparison, operator: next };
          const kept = values.slice(0, rules[next].takes === "two" ? 2 : 1);
          const isList = rules[next].takes === "list";
          onChange({ ...changed, values: valueTypeOf(changed) !== type ? [] : isList ? values : kept });
        }}
      />
      {type === "string" && takingWholeValues.includes(operator) ? (
        <OfferedValues comparison={comparison} onChange={onChange} />
      ) : (
        <Values comparison={comparison} onChange={onChange} />
      )}
      <ProblemText problem={faulty && t.notANumber(faulty)} />
    </div>
  );
}
