import type { NumberFormat } from "../api/types";
import { defineMessages, useLanguage, useMessages } from "../i18n/language";
import { Labelled, Select } from "../ui/Form";
import { formatNumber } from "../values/numbers";
import styles from "./FormatFields.module.css";
import { formatStyles, mostDecimals, readFormat, type WrittenFormat } from "./formats";

const messages = defineMessages(
  {
    style: "Number style",
    styles: { number: "Number", plain: "No separators", percent: "Percent", compact: "Short (1.2M)" },
    decimals: "Decimals",
    automatic: "Automatic",
    prefix: "Prefix",
    suffix: "Suffix",
    example: (text: string) => `For example: ${text}`,
  },
  {
    style: "数字样式",
    styles: { number: "数字", plain: "无千位分隔符", percent: "百分比", compact: "缩写（1.2万）" },
    decimals: "小数位数",
    automatic: "自动",
    prefix: "前缀",
    suffix: "后缀",
    example: (text) => `示例：${text}`,
  },
);

interface Props {
  format: WrittenFormat | undefined;
  /** Undefined when nothing is set. */
  onChange: (format: NumberFormat | undefined) => void;
}

export function FormatFields({ format: written, onChange }: Props) {
  const t = useMessages(messages);
  const format = readFormat(written);
  const set = (change: NumberFormat) => {
    const given = Object.entries({ ...format, ...change }).filter(([, value]) => value || value === 0);
    onChange(given.length > 0 ? Object.fromEntries(given) : undefined);
  };
  const places = Array.from({ length: mostDecimals + 1 }, (_, value) => ({ value, label: String(value) }));
  const sample = format.style === "percent" ? "0.1234" : "1234567.89";
  return (
    <div className={styles.fields}>
      <Labelled label={t.style}>
        <Select
          value={format.style ?? "number"}
          options={formatStyles.map((value) => ({ value, label: t.styles[value] }))}
          onChange={(style) => set({ style })}
        />
      </Labelled>
      <Labelled label={t.decimals}>
        <Select
          value={format.decimals ?? -1}
          options={[{ value: -1, label: t.automatic }, ...places]}
          onChange={(decimals) => set({ decimals: decimals < 0 ? undefined : decimals })}
        />
      </Labelled>
      {(["prefix", "suffix"] as const).map((key) => (
        <Labelled key={key} label={t[key]}>
          <input
            maxLength={16}
            value={format[key] ?? ""}
            onChange={(event) => set({ [key]: event.target.value })}
          />
        </Labelled>
      ))}
      <p className={styles.example}>{t.example(formatNumber(sample, useLanguage(), format))}</p>
    </div>
  );
}
