import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useMe } from "../../app/session";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Segmented } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { matcherOf } from "../../ui/search";
import { Badge, EmptyState, Loaded } from "../../ui/States";
import { messages as shared } from "../messages";
import { useDialog } from "../parts/ActionDialog";
import { FilterInput, setFilter, useFilter } from "../parts/filtering";
import { Opener, Table, WithRemark, type Column } from "../parts/Table";
import { useWording } from "../parts/useWording";
import { isAdminsAlone, type Audience, type ExportGrant } from "./access";
import { AccessDialog } from "./AccessDialog";
import { closersOf, grantsQuery, idOf, leavesExportToDefault, linked } from "./binding";
import { viewDeciders, withSources, type Guarded } from "./binding";
import styles from "./grants.module.css";
import { messages } from "./messages";

const kinds = ["dashboard", "report", "model", "dataset"] as const;

interface Rule {
  text: string;
  /** Where it comes from, unless it is the resource's own. */
  origin?: string;
}

/** The rules that bind a resource, in words. */
function useRules() {
  const t = useMessages(messages);
  const { count } = useWording();
  const { exportByDefault } = useMe()!;
  const namesOf = ({ role, groups }: Audience) => {
    if (role === "viewer" || groups.length === 0) return [t.audiences[role]];
    return [...(role === "editor" ? [t.audiences.editor] : []), t.inGroups(groups)];
  };
  const anyOf = ([first = t.audiences.admin, ...others]: string[]) => [first, ...others.map(t.or)].join("\n");
  const limitsOf = (grant: ExportGrant) =>
    namesOf(grant).map((name) => (grant.maxRows ? t.upTo(name, count(grant.maxRows)) : name));
  const exportText = (grants?: ExportGrant[]) =>
    grants && anyOf(grants.filter((grant) => !isAdminsAlone(grant)).flatMap(limitsOf));
  return (resource: Guarded) => {
    const rulesOf = (owners: Guarded[], textOf: (own: Guarded["own"]) => string | undefined): Rule[] =>
      owners.flatMap((owner) => {
        const text = textOf(owner.own);
        return text ? { text, origin: owner === resource ? undefined : t.from(owner.label) } : [];
      });
    const sources = withSources(resource);
    const isClosedBySetting = !exportByDefault && leavesExportToDefault(resource);
    return {
      view: rulesOf(viewDeciders(resource), ({ view }) => view && anyOf(namesOf(view))),
      export: isClosedBySetting
        ? [{ text: t.audiences.admin, origin: t.bySetting }]
        : rulesOf(sources, (own) => exportText(own.export)),
      rows: rulesOf(sources, ({ rows }) => rows),
      columns: rulesOf(sources, ({ columns }) => columns.map(({ field }) => field).join(", ")),
    };
  };
}

function Rules({ rules, isCode }: { rules: Rule[]; isCode?: boolean }) {
  return (
    <div className={styles.rules}>
      {rules.map(({ text, origin }, place) => (
        <WithRemark key={place} remark={origin}>
          {isCode ? <code>{text}</code> : text}
        </WithRemark>
      ))}
    </div>
  );
}

export default function GrantsPage() {
  const t = { ...useMessages(common), ...useMessages(shared), ...useMessages(messages) };
  const grants = useQuery({ ...grantsQuery, select: linked });
  const search = useFilter("search");
  const kind = useFilter("kind");
  const [dialog, open] = useDialog();
  const rulesOf = useRules();

  const isFound = (resource: Guarded) => {
    const rules = Object.values(rulesOf(resource)).flatMap((all) => all.map(({ text }) => text));
    return matcherOf(search)(resource.name, resource.label, ...rules);
  };
  const ruleColumn = (
    id: keyof ReturnType<typeof rulesOf>,
    header: string,
    usual?: string,
  ): Column<Guarded> => ({
    id,
    header,
    cell: (resource) => {
      const rules = rulesOf(resource)[id];
      if (rules.length > 0) return <Rules rules={rules} isCode={!usual} />;
      return usual && <span className="muted">{usual}</span>;
    },
  });
  const edit = (resource: Guarded) =>
    open(<AccessDialog resource={resource} closers={closersOf(resource, grants.data ?? [])} />);
  const columns: Column<Guarded>[] = [
    {
      id: "name",
      header: t.name,
      sortKey: ({ label }) => label,
      cell: (resource) => (
        <div className={styles.name}>
          <WithRemark remark={`${t.kinds[resource.kind]} · ${resource.name}`}>
            <Opener onClick={() => edit(resource)}>{resource.label}</Opener>{" "}
            {resource.unsettled && <Badge tone="warning">{t.unsettled}</Badge>}
          </WithRemark>
        </div>
      ),
    },
    ruleColumn("view", t.view, t.audiences.viewer),
    ruleColumn("export", t.export, t.viewers),
    ruleColumn("rows", t.rowPolicy),
    ruleColumn("columns", t.hiddenOrMasked),
  ];
  const options = [
    { value: "", label: t.allKinds },
    ...kinds.map((value) => ({ value, label: t.kinds[value] })),
  ];
  const actions = (
    <>
      <Segmented label={t.kind} value={kind} options={options} onChange={(next) => setFilter("kind", next)} />
      <FilterInput stateKey="search" label={t.search} />
    </>
  );
  return (
    <Page title={t.sections.grants} actions={actions}>
      <p className="muted">{t.purpose}</p>
      <Loaded query={grants}>
        {(all) => (
          <Table
            label={t.sections.grants}
            columns={columns}
            rows={kinds
              .filter((each) => each === (kind || each))
              .flatMap((each) => all.filter((resource) => resource.kind === each))
              .filter((resource) => !search || isFound(resource))}
            keyOf={idOf}
            empty={
              all.length === 0 && (
                <EmptyState icon={ShieldCheck} title={t.noResources} hint={t.noResourcesHint} />
              )
            }
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
