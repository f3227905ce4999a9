import type { ReactNode } from "react";
import { useMessages } from "../../i18n/language";
import { Checkbox, Labelled, Select } from "../../ui/Form";
import { Entries, Fields } from "../parts/Entries";
import { GroupsField } from "../people/PersonFields";
import { admins, lowestRoleFirst, treatments } from "./access";
import type { Access, Audience, ColumnRule, ExportGrant } from "./access";
import styles from "./grants.module.css";
import { messages } from "./messages";

interface Editing<T> {
  value: T;
  onChange: (value: T) => void;
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={title} className={styles.part}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function AudienceFields<T extends Audience>({
  value,
  onChange,
  isException,
}: Editing<T> & { isException?: boolean }) {
  const t = useMessages(messages);
  const options = lowestRoleFirst.toReversed().map((role) => ({ value: role, label: t.byRole[role] }));
  return (
    <>
      <Labelled label={isException ? t.exceptRole : t.role}>
        <Select value={value.role} options={options} onChange={(role) => onChange({ ...value, role })} />
      </Labelled>
      <GroupsField
        label={isException ? t.exceptGroups : t.groups}
        groups={value.groups}
        onChange={(groups) => onChange({ ...value, groups })}
      />
    </>
  );
}

export function ViewFields({
  value,
  onChange,
  readsOthers,
}: Editing<Access["view"]> & { readsOthers: boolean }) {
  const t = useMessages(messages);
  return (
    <Part title={t.view}>
      <Checkbox
        label={t.limitView}
        checked={Boolean(value)}
        onChange={() => onChange(value ? undefined : admins)}
      />
      {value && (
        <Fields>
          <AudienceFields value={value} onChange={onChange} />
        </Fields>
      )}
      {value ? (
        readsOthers && <p className="muted">{t.viewReplaces}</p>
      ) : (
        <p className="muted">{readsOthers ? t.viewInherited : t.viewOpen}</p>
      )}
    </Part>
  );
}

export function ExportFields({ value, onChange }: Editing<Access["export"]>) {
  const t = useMessages(messages);
  const blank: ExportGrant = { ...admins, maxRows: "" };
  return (
    <Part title={t.export}>
      <Checkbox
        label={t.limitExport}
        checked={Boolean(value)}
        onChange={() => onChange(value ? undefined : [blank])}
      />
      {value && (
        <>
          <p className="muted">{t.exportBest}</p>
          <Entries entries={value} onChange={onChange} noun={t.grant} addLabel={t.addGrant} blank={blank}>
            {(grant, change) => (
              <>
                <AudienceFields value={grant} onChange={change} />
                <Labelled label={t.maxRows}>
                  <input
                    inputMode="numeric"
                    placeholder={t.noLimit}
                    value={grant.maxRows}
                    onChange={(event) => change({ ...grant, maxRows: event.target.value })}
                  />
                </Labelled>
              </>
            )}
          </Entries>
        </>
      )}
    </Part>
  );
}

function SqlField({ value, onChange, ...label }: Editing<string> & { label: string; hint?: string }) {
  return (
    <Labelled {...label}>
      <textarea
        className={styles.sql}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Labelled>
  );
}

export function RowFields(props: Editing<string>) {
  const t = useMessages(messages);
  return (
    <Part title={t.rowPolicy}>
      <SqlField label={t.condition} hint={t.conditionHint} {...props} />
    </Part>
  );
}

export function ColumnFields({ value, onChange }: Editing<ColumnRule[]>) {
  const t = useMessages(messages);
  const blank: ColumnRule = { field: "", treatment: "hidden", sql: "", except: admins };
  const options = treatments.map((treatment) => ({ value: treatment, label: t.treatments[treatment] }));
  return (
    <Part title={t.columns}>
      <Entries
        entries={value}
        onChange={onChange}
        noun={t.columnRule}
        addLabel={t.addColumnRule}
        blank={blank}
      >
        {(rule, change) => (
          <>
            <Labelled label={t.field}>
              <input
                required
                value={rule.field}
                onChange={(event) => change({ ...rule, field: event.target.value })}
              />
            </Labelled>
            <Labelled label={t.treatment}>
              <Select
                value={rule.treatment}
                options={options}
                onChange={(treatment) => change({ ...rule, treatment })}
              />
            </Labelled>
            {rule.treatment === "sql" && (
              <SqlField label={t.expression} value={rule.sql} onChange={(sql) => change({ ...rule, sql })} />
            )}
            <AudienceFields
              isException
              value={rule.except}
              onChange={(except) => change({ ...rule, except })}
            />
          </>
        )}
      </Entries>
    </Part>
  );
}
