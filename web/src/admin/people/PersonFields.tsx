import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Role } from "../../api/types";
import { listOf } from "../../drafts/documents";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Labelled, Select } from "../../ui/Form";
import { Entries, Fields } from "../parts/Entries";
import { plainOptions, ValuesInput } from "../parts/ValuesInput";
import { unitOptions, unitsQuery } from "../units/units";
import { messages } from "./messages";
import { usersQuery, type Traits } from "./person";

const roles: Role[] = ["viewer", "editor", "admin"];

export function RoleField({ role, onChange }: { role: Role; onChange: (role: Role) => void }) {
  const t = { ...useMessages(common), ...useMessages(messages) };
  const options = roles.map((value) => ({ value, label: t.roles[value] }));
  return (
    <Labelled label={t.role} hint={t.roleHints[role]}>
      <Select value={role} options={options} onChange={onChange} />
    </Labelled>
  );
}

export function GroupsField(props: {
  label: string;
  hint?: string;
  groups: string[];
  onChange: (groups: string[]) => void;
}) {
  const users = useQuery(usersQuery).data;
  const known = useMemo(() => plainOptions(users?.flatMap((user) => listOf(user.groups)) ?? []), [users]);
  return (
    <Labelled label={props.label} hint={props.hint}>
      <ValuesInput values={props.groups} onChange={props.onChange} suggestions={known} />
    </Labelled>
  );
}

function UnitField({ ids, onChange }: { ids: string[]; onChange: (ids: string[]) => void }) {
  const t = useMessages(messages);
  const units = useQuery(unitsQuery).data?.units;
  const unknown = ids.find((id) => units?.every((unit) => unit.id !== id));
  const named = units?.find((unit) => unit.id === ids.at(-1));
  const hint =
    unknown !== undefined
      ? t.unknownUnit(unknown)
      : named
        ? t.andBeneath(named.label ?? named.id)
        : t.unitHint;
  return (
    <Labelled label={t.unit} hint={hint}>
      <ValuesInput values={ids} onChange={onChange} suggestions={unitOptions(units ?? [])} />
    </Labelled>
  );
}

export function TraitFields({ traits, onChange }: { traits: Traits; onChange: (traits: Traits) => void }) {
  const t = useMessages(messages);
  return (
    <>
      <Fields>
        <GroupsField
          label={t.groups}
          hint={t.groupsHint}
          groups={traits.groups}
          onChange={(groups) => onChange({ ...traits, groups })}
        />
        <UnitField ids={traits.unit} onChange={(unit) => onChange({ ...traits, unit })} />
      </Fields>
      <div>
        <h3>{t.attributes}</h3>
        <p className="muted">{t.attributesHint}</p>
      </div>
      <Entries<Traits["attributes"][number]>
        entries={traits.attributes}
        onChange={(attributes) => onChange({ ...traits, attributes })}
        noun={t.attribute}
        addLabel={t.addAttribute}
        blank={["", []]}
      >
        {([name, values], change) => (
          <>
            <Labelled label={t.attributeName}>
              <input required value={name} onChange={(event) => change([event.target.value, values])} />
            </Labelled>
            <Labelled label={t.values}>
              <ValuesInput
                required={values.length === 0}
                values={values}
                onChange={(next) => change([name, next])}
              />
            </Labelled>
          </>
        )}
      </Entries>
    </>
  );
}
