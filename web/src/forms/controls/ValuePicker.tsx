import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { api } from "../../api/client";
import { quoteName } from "../../code/tokens";
import { useLanguage, useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Popover } from "../../ui/Popover";
import { Loaded } from "../../ui/States";
import { formatNumber } from "../../values/numbers";
import type { FieldTarget } from "../document/scope";
import { useEditing } from "../editing";
import { messages } from "../messages";
import { Choices } from "./Picker";

interface Props {
  field: FieldTarget;
  /** Given if several may be chosen. */
  chosen?: string[];
  onPick: (value: string) => void;
}

const mostValues = 1000;

/** The controls cannot hold an empty text or a line break, so those are not offered. */
const commonestValues = (dataset: string, field: string) =>
  `select v, count(*) from (select ${quoteName(field)} as v from ${quoteName(dataset)})
   where regexp_full_match(v, '[^\\r\\n]+') group by 1 order by 2 desc, 1`;

function ValueChoices({ field, chosen, onPick, close }: Props & { close: () => void }) {
  const t = useMessages(messages);
  const language = useLanguage();
  const { dataset } = useEditing().scope.sources.find(({ alias }) => alias === field.alias)!;
  const body = { sql: commonestValues(dataset, field.name), maxItemCount: mostValues };
  const query = useQuery({
    queryKey: ["commonest values", body],
    queryFn: ({ signal }) => api("post", "/sql", { body, signal }),
    staleTime: 60_000,
  });
  const choiceOf = (row: unknown[]) => {
    const [value, count] = row as [string, number];
    return {
      label: value,
      count: formatNumber(count, language),
      isChosen: chosen?.includes(value),
      onPick: () => onPick(value),
    };
  };
  return (
    <Choices
      list={() => query.data?.rows.map(choiceOf) ?? []}
      close={close}
      instead={query.isSuccess ? undefined : <Loaded query={query}>{() => null}</Loaded>}
      note={(query.data?.totalRows ?? 0) > mostValues ? t.onlyCommonest(mostValues) : undefined}
    />
  );
}

/** The values that a text field has in its dataset. They are read only when it is opened. */
export function ValuePicker(props: Props) {
  const t = useMessages(messages);
  return (
    <Popover
      label={t.fromTheData}
      align="end"
      trigger={(opener) => (
        <Button {...opener} small variant="quiet" icon={ChevronDown} label={t.fromTheData} />
      )}
    >
      {(close) => <ValueChoices {...props} close={close} />}
    </Popover>
  );
}
