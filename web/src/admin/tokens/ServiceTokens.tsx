import { useQuery } from "@tanstack/react-query";
import { KeyRound, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import type { Role, Schemas } from "../../api/types";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Labelled, textIn } from "../../ui/Form";
import { Badge, EmptyState, Loaded } from "../../ui/States";
import { messages as shared } from "../messages";
import { ActionDialog, useDialog } from "../parts/ActionDialog";
import { Fields } from "../parts/Entries";
import { Copyable, SecretDialog } from "../parts/Secret";
import { Table, WithRemark, type Column } from "../parts/Table";
import { useWording } from "../parts/useWording";
import { traitsBody, traitsOf } from "../people/person";
import { RoleField, TraitFields } from "../people/PersonFields";
import { usePersonColumns } from "../people/usePersonColumns";
import { LifetimeField } from "./LifetimeField";
import { messages } from "./messages";

type Token = Schemas["ServiceToken"];

const useWords = () => ({ ...useMessages(common), ...useMessages(shared), ...useMessages(messages) });

export function NewTokenDialog() {
  const t = useWords();
  const { zonedMoment } = useWording();
  const [role, setRole] = useState<Role>("viewer");
  const [traits, setTraits] = useState(traitsOf());
  const [expires, setExpires] = useState("90 days");
  const make = (form: FormData) =>
    api("post", "/service-tokens", {
      body: { name: textIn(form, "name").trim(), role, expires, ...traitsBody(traits) },
    });
  return (
    <ActionDialog
      title={t.makeToken}
      action={t.makeToken}
      size="medium"
      run={make}
      sequel={({ name, token = "", expiresAt }, onClose) => (
        <SecretDialog title={t.tokenFor(name)} onClose={onClose}>
          <Copyable label={t.token} text={token} />
          <p className="muted">{t.until(zonedMoment(expiresAt))}</p>
        </SecretDialog>
      )}
    >
      <Fields>
        <Labelled label={t.name} hint={t.nameHint}>
          <input name="name" required autoComplete="off" autoCapitalize="none" />
        </Labelled>
        <RoleField role={role} onChange={setRole} />
        <LifetimeField
          spans={["1 day", "30 days", "90 days", "1 year"]}
          value={expires}
          onChange={setExpires}
        />
      </Fields>
      <TraitFields traits={traits} onChange={setTraits} />
    </ActionDialog>
  );
}

function RevokeDialog({ token: { id, name } }: { token: Token }) {
  const t = useWords();
  return (
    <ActionDialog
      title={t.revokeToken(name)}
      action={t.revoke}
      isDangerous
      run={() => api("delete", "/service-tokens/{id}", { path: { id } })}
      done={() => t.revoked(name)}
    >
      <p>{t.revokeEffect}</p>
    </ActionDialog>
  );
}

export function ServiceTokens() {
  const t = useWords();
  const { moment, momentText, zone } = useWording();
  const [dialog, open] = useDialog();
  const tokens = useQuery({
    queryKey: ["service-tokens"],
    queryFn: async ({ signal }) => (await api("get", "/service-tokens", { signal })).serviceTokens,
  });
  const columns: Column<Token>[] = [
    {
      id: "name",
      header: t.name,
      sortKey: ({ name }) => name,
      cell: ({ name, createdBy, createdAt }) => (
        <WithRemark remark={t.madeBy(createdBy, momentText(createdAt))}>{name}</WithRemark>
      ),
    },
    ...usePersonColumns(),
    {
      id: "used",
      header: t.lastUsed,
      sortKey: ({ usedAt }) => (usedAt ? Date.parse(usedAt) : 0),
      cell: ({ usedAt }) => (usedAt ? moment(usedAt) : <span className="muted">{t.never}</span>),
    },
    {
      id: "expires",
      header: t.expires,
      sortKey: ({ expiresAt }) => Date.parse(expiresAt),
      cell: ({ expiresAt }) =>
        Date.parse(expiresAt) < tokens.dataUpdatedAt ? <Badge>{t.expired}</Badge> : moment(expiresAt),
    },
  ];
  return (
    <>
      <p className="muted">
        {t.servicePurpose} {t.timesIn(zone)}
      </p>
      <Loaded query={tokens}>
        {(all) => (
          <Table
            label={t.service}
            columns={columns}
            rows={all}
            keyOf={({ id }) => id}
            menu={(token) => ({
              name: token.name,
              items: [
                { label: t.revoke, icon: Trash2, onSelect: () => open(<RevokeDialog token={token} />) },
              ],
            })}
            empty={<EmptyState icon={KeyRound} title={t.noTokens} hint={t.noTokensHint} />}
          />
        )}
      </Loaded>
      {dialog}
    </>
  );
}
