import { Labelled, Select } from "../../ui/Form";
import { isDated } from "../../values/types";
import { dimensionsOf, named } from "../document/scope";
import { useEditing } from "../editing";

interface Props {
  label: string;
  hint: string;
  problem?: string;
  /** What to call the choice of no dimension. */
  none: string;
  describe: (label: string) => string;
  value: string;
  onChange: (dimension: string | undefined) => void;
}

/** Chooses among the dimensions that are dates, or that are computed and so may be. */
export function MomentSelect({ none, describe, value, onChange, ...labelled }: Props) {
  const { document, scope } = useEditing();
  const moments = dimensionsOf(document, scope).filter(({ type }) => type === undefined || isDated(type));
  const chosen = named(moments, value)?.name;
  const offered = value && !chosen ? [{ name: value, label: value }, ...moments] : moments;
  return (
    <Labelled {...labelled}>
      <Select
        value={chosen ?? value}
        options={[
          { value: "", label: none },
          ...offered.map(({ name, label }) => ({ value: name, label: describe(label) })),
        ]}
        onChange={(next) => onChange(next || undefined)}
      />
    </Labelled>
  );
}
