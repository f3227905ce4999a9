import { useMutation, useQuery } from "@tanstack/react-query";
import { AppWindow } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { dashboardsQuery, reportsQuery } from "../../api/listings";
import type { Criterion, Dashboard, Field, Report } from "../../api/types";
import { CriteriaBar } from "../../filters/CriteriaBar";
import type { ValueSource } from "../../filters/valueSource";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { links } from "../../routing/links";
import { Button } from "../../ui/Button";
import { Labelled, Select } from "../../ui/Form";
import { Card, Row } from "../../ui/Page";
import { EmptyState, ErrorNote, Loaded, Note } from "../../ui/States";
import { Fields } from "../parts/Entries";
import { Copyable, SecretDialog } from "../parts/Secret";
import { useWording } from "../parts/useWording";
import { traitsBody, traitsOf } from "../people/person";
import { TraitFields } from "../people/PersonFields";
import styles from "./EmbedTokens.module.css";
import { LifetimeField } from "./LifetimeField";
import { messages } from "./messages";

interface Target {
  kind: "dashboard" | "report";
  name: string;
  label: string;
  fields: Field[];
  values: ValueSource;
}

const targetsOf = (dashboards: Dashboard[], reports: Report[]): Target[] => [
  ...dashboards.map(({ name, label, model, filters }): Target => {
    return { kind: "dashboard", name, label, fields: filters.map(({ field }) => field), values: { model } };
  }),
  ...reports.map(({ name, label, criteriaFields }): Target => {
    return { kind: "report", name, label, fields: criteriaFields, values: { report: name } };
  }),
];

const views = ["visitor", "user", "self"] as const;

const embedLink = ({ kind, name }: Target, token: string): string =>
  new URL(`embed.html${links.view(kind, name)}?${new URLSearchParams({ token })}`, location.href).href;

function EmbedForm({ targets }: { targets: Target[] }) {
  const t = { ...useMessages(common), ...useMessages(messages) };
  const { zonedMoment } = useWording();
  const [chosen, setChosen] = useState(targets[0]!);
  const [view, setView] = useState<(typeof views)[number]>("visitor");
  const [user, setUser] = useState("");
  const [traits, setTraits] = useState(traitsOf());
  const [criteria, setCriteria] = useState<Criterion[]>([]);
  const [expires, setExpires] = useState("10 minutes");
  const body = {
    [chosen.kind]: chosen.name,
    // A blank `user` must be sent, and refused: without one the token would have the admin's own view.
    ...(view === "user" && { user: user.trim() }),
    ...(view === "visitor" && { user: user.trim() || undefined, ...traitsBody(traits) }),
    criteria,
    expires,
  };
  const make = useMutation({ mutationFn: () => api("post", "/embed-tokens", { body }), gcTime: 0 });
  const idOf = ({ kind, name }: Target) => `${kind} ${name}`;
  const choose = (id: string) => {
    setChosen(targets.find((target) => idOf(target) === id)!);
    setCriteria([]);
  };
  const options = targets.map((target) => ({
    value: idOf(target),
    label: `${t.kinds[target.kind]} · ${target.label}`,
  }));
  return (
    <Card className={styles.form}>
      <Fields>
        <Labelled label={t.shows}>
          <Select value={idOf(chosen)} options={options} onChange={choose} />
        </Labelled>
        <LifetimeField spans={["10 minutes", "30 minutes", "1 hour"]} value={expires} onChange={setExpires} />
      </Fields>
      <Fields>
        <Labelled label={t.whoseView}>
          <Select
            value={view}
            options={views.map((value) => ({ value, label: t.views[value] }))}
            onChange={setView}
          />
        </Labelled>
        {view !== "self" && (
          <Labelled
            label={view === "user" ? t.userName : t.visitorName}
            hint={view === "user" ? undefined : t.visitorHint}
          >
            <input
              required={view === "user"}
              autoComplete="off"
              value={user}
              onChange={(event) => setUser(event.target.value)}
            />
          </Labelled>
        )}
      </Fields>
      {view === "self" && <Note tone="warning">{t.everyRow}</Note>}
      {view === "visitor" && <TraitFields traits={traits} onChange={setTraits} />}
      {chosen.fields.length > 0 && (
        <>
          <div>
            <h3>{t.fixedFilters}</h3>
            <p className="muted">{t.fixedFiltersHint}</p>
          </div>
          <CriteriaBar
            key={idOf(chosen)}
            fields={chosen.fields}
            values={chosen.values}
            criteria={criteria}
            onChange={setCriteria}
          />
        </>
      )}
      <ErrorNote error={make.error} />
      <Row>
        <Button variant="primary" busy={make.isPending} onClick={() => make.mutate()}>
          {t.makeToken}
        </Button>
      </Row>
      {make.data && (
        <SecretDialog title={t.tokenFor(chosen.label)} onClose={make.reset}>
          <Copyable label={t.token} text={make.data.token} />
          <Copyable label={t.embedLink} text={embedLink(chosen, make.data.token)} />
          <p className="muted">{t.until(zonedMoment(make.data.expiresAt))}</p>
          <Copyable label={t.embedRequest} text={JSON.stringify(body)} />
        </SecretDialog>
      )}
    </Card>
  );
}

export default function EmbedTokens() {
  const t = useMessages(messages);
  const dashboards = useQuery(dashboardsQuery);
  const reports = useQuery(reportsQuery);
  const formOn = (targets: Target[]) =>
    targets.length > 0 ? (
      <EmbedForm targets={targets} />
    ) : (
      <EmptyState icon={AppWindow} title={t.nothingToEmbed} />
    );
  return (
    <>
      <p className="muted">{t.embedPurpose}</p>
      <Loaded query={dashboards}>
        {(some) => <Loaded query={reports}>{(others) => formOn(targetsOf(some, others))}</Loaded>}
      </Loaded>
    </>
  );
}
