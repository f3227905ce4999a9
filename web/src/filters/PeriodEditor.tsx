import { useState } from "react";
import { common } from "../i18n/common";
import { useLanguage, useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Checkbox, Select } from "../ui/Form";
import { moveFocusByArrows } from "../ui/Popover";
import type { EditorProps } from "./editor";
import styles from "./Editor.module.css";
import { EditorForm } from "./EditorForm";
import { messages } from "./messages";
import { grains, parseRange, presets } from "./ranges";
import { countsFromData, operatorOf } from "./selection";
import { nameRange } from "./words";

interface CustomProps {
  current: string;
  hasHours: boolean;
  onChoose: (range: string) => void;
}

function CustomPeriod({ current, hasHours, onChoose }: CustomProps) {
  const t = useMessages(messages);
  const { apply } = useMessages(common);
  const range = parseRange(current);
  const [form, setForm] = useState<"last" | "previous">(range?.form === "previous" ? "previous" : "last");
  const [count, setCount] = useState(String(range?.count ?? 14));
  const [grain, setGrain] = useState(range?.grain ?? "day");
  const forms = (["last", "previous"] as const).map((value) => ({ value, label: t.forms[value] }));
  const units = grains.slice(hasHours ? 0 : 1).map((value) => ({ value, label: t.units[value] }));
  return (
    <EditorForm onSubmit={() => onChoose(`${form} ${Number(count)} ${grain}s`)}>
      <div className={styles.period}>
        <Select aria-label={t.form} value={form} options={forms} onChange={setForm} />
        <input
          type="number"
          aria-label={t.count}
          required
          min={1}
          max={9999}
          value={count}
          onChange={(event) => setCount(event.target.value)}
        />
        <Select aria-label={t.unit} value={grain} options={units} onChange={setGrain} />
      </div>
      <div className={styles.footer}>
        <p className={styles.hint}>{t.formHints[form]}</p>
        <Button type="submit">{apply}</Button>
      </div>
    </EditorForm>
  );
}

/** Ranges that move with the clock, or with the data. */
export function PeriodEditor({ field, criteria: [first], onChange, close }: EditorProps) {
  const t = useMessages(messages);
  const language = useLanguage();
  const inUse = first && !("anyOf" in first) && operatorOf(first) === "within" ? first : undefined;
  const current = String(inUse?.values?.[0] ?? "");
  const [isByData, setByData] = useState(inUse !== undefined && countsFromData(inUse));
  const change = (range: string, byData: boolean) =>
    onChange([
      { fieldId: field.fieldId, operator: "within", values: [range], ...(byData && { anchor: "data" }) },
    ]);
  const choose = (range: string) => {
    change(range, isByData);
    close();
  };
  return (
    <>
      <Checkbox
        label={t.byData}
        checked={isByData}
        onChange={({ target }) => {
          setByData(target.checked);
          if (inUse) change(current, target.checked);
        }}
      />
      <div className={styles.presets} onKeyDown={moveFocusByArrows}>
        {presets.map((range) => (
          <Button key={range} variant="quiet" aria-pressed={range === current} onClick={() => choose(range)}>
            {nameRange(range, isByData, language)}
          </Button>
        ))}
      </div>
      <CustomPeriod current={current} hasHours={field.type !== "date"} onChoose={choose} />
    </>
  );
}
