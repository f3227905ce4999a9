import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Schemas } from "../../api/types";
import { listOf } from "../../drafts/documents";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { unitOptions, unitsQuery } from "../units/units";
import { messages } from "./messages";
import { attributesText } from "./person";

type Person = Schemas["Person"];

/** The columns that users and service tokens share. Each cell is text, which can be searched. */
export function usePersonColumns() {
  const t = { ...useMessages(common), ...useMessages(messages) };
  const units = useQuery(unitsQuery).data?.units;
  const labels = useMemo(
    () => new Map(unitOptions(units ?? []).map(({ value, label }) => [value, label])),
    [units],
  );
  const column = (id: string, header: string, cell: (person: Person) => string) => ({
    id,
    header,
    cell,
    sortKey: cell,
  });
  return [
    column("role", t.role, ({ role }) => t.roles[role]),
    column("groups", t.groups, ({ groups }) => listOf(groups).join(", ")),
    column("unit", t.unit, ({ unit }) =>
      listOf(unit)
        .map((id) => labels.get(id) ?? id)
        .join(", "),
    ),
    column("attributes", t.attributes, attributesText),
  ];
}
