import { useLanguage, useMessages } from "../../i18n/language";
import { Labelled, Select } from "../../ui/Form";
import { messages } from "./messages";

interface LifetimeProps {
  /** Such as `90 days`, as the API takes them. */
  spans: string[];
  value: string;
  onChange: (span: string) => void;
}

export function LifetimeField({ spans, ...choice }: LifetimeProps) {
  const t = useMessages(messages);
  const language = useLanguage();
  const options = spans.map((value) => {
    const [amount, unit] = value.replace(/s$/, "").split(" ");
    return {
      value,
      label: Number(amount).toLocaleString(language, { style: "unit", unit, unitDisplay: "long" }),
    };
  });
  return (
    <Labelled label={t.lasts}>
      <Select options={options} {...choice} />
    </Labelled>
  );
}
