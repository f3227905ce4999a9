import { useState } from "react";
import { api } from "../../api/client";
import { useMe, viewAs } from "../../app/session";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Labelled, textIn } from "../../ui/Form";
import { Note } from "../../ui/States";
import { ActionDialog } from "../parts/ActionDialog";
import { Fields } from "../parts/Entries";
import { Copyable, SecretDialog } from "../parts/Secret";
import { useWording } from "../parts/useWording";
import { messages } from "./messages";
import { changesBetween, traitsBody, traitsOf, type User } from "./person";
import { RoleField, TraitFields } from "./PersonFields";

const useWords = () => ({ ...useMessages(common), ...useMessages(messages) });

function IfSelf({ name }: { name: string }) {
  const t = useWords();
  return useMe()?.name.toLowerCase() === name.toLowerCase() && <Note tone="warning">{t.thisIsYou}</Note>;
}

/** With no user, adds one. */
export function UserDialog({ user }: { user?: User }) {
  const t = useWords();
  const [role, setRole] = useState(user?.role ?? "viewer");
  const [traits, setTraits] = useState(traitsOf(user));
  const save = (form: FormData) => {
    const body = { role, ...traitsBody(traits) };
    if (!user) return api("post", "/users", { body: { name: textIn(form, "name").trim(), ...body } });
    const changes = changesBetween({ role: user.role, ...traitsBody(traitsOf(user)) }, body);
    return api("patch", "/users/{name}", { path: { name: user.name }, body: changes });
  };
  return (
    <ActionDialog
      title={user ? t.editUser(user.name) : t.addUser}
      action={user ? t.save : t.add}
      size="medium"
      run={save}
      done={({ name }) => (user ? t.saved(name) : t.added(name))}
    >
      <Fields>
        {!user && (
          <Labelled label={t.name} hint={t.nameHint}>
            <input name="name" required autoComplete="off" autoCapitalize="none" />
          </Labelled>
        )}
        <RoleField role={role} onChange={setRole} />
      </Fields>
      {user && role !== user.role && <IfSelf name={user.name} />}
      <TraitFields traits={traits} onChange={setTraits} />
    </ActionDialog>
  );
}

export function LinkDialog({ name }: { name: string }) {
  const t = useWords();
  const { zonedMoment } = useWording();
  return (
    <ActionDialog
      title={t.linkFor(name)}
      action={t.makeLink}
      run={() => api("post", "/users/{name}/link", { path: { name } })}
      sequel={({ path, expiresAt }, onClose) => (
        <SecretDialog title={t.linkFor(name)} onClose={onClose}>
          <Copyable label={t.passwordLink} text={new URL(path, location.href).href} />
          <p className="muted">{t.linkLasts(zonedMoment(expiresAt))}</p>
        </SecretDialog>
      )}
    >
      <p>{t.linkEffect}</p>
    </ActionDialog>
  );
}

export function DisableDialog({ user: { name, disabled } }: { user: User }) {
  const t = useWords();
  return (
    <ActionDialog
      title={disabled ? t.enableUser(name) : t.disableUser(name)}
      action={disabled ? t.enable : t.disable}
      isDangerous={!disabled}
      run={() => api("patch", "/users/{name}", { path: { name }, body: { disabled: !disabled } })}
      done={() => t.saved(name)}
    >
      <p>{disabled ? t.enableEffect : t.disableEffect}</p>
      <IfSelf name={name} />
    </ActionDialog>
  );
}

export function DeleteDialog({ name }: { name: string }) {
  const t = useWords();
  return (
    <ActionDialog
      title={t.deleteUser(name)}
      action={t.delete}
      isDangerous
      run={() => api("delete", "/users/{name}", { path: { name } })}
      done={() => t.deleted(name)}
    >
      <p>{t.deleteEffect}</p>
      <IfSelf name={name} />
    </ActionDialog>
  );
}

function OutsideName() {
  const t = useWords();
  return (
    <Labelled label={t.name}>
      <input name="name" required autoComplete="off" autoCapitalize="none" />
    </Labelled>
  );
}

/** With no name, asks for one. */
export function SessionsDialog({ name }: { name?: string }) {
  const t = useWords();
  return (
    <ActionDialog
      title={name === undefined ? t.endSessions : t.endSessionsOf(name)}
      action={t.endSessions}
      isDangerous
      run={(form) =>
        api("delete", "/users/{name}/sessions", { path: { name: name ?? textIn(form, "name").trim() } })
      }
      done={({ ended }) => t.sessionsEnded(ended)}
    >
      <p>{t.endSessionsEffect}</p>
      {name === undefined ? <OutsideName /> : <IfSelf name={name} />}
    </ActionDialog>
  );
}

export function ViewAsDialog() {
  const t = useWords();
  const view = async (form: FormData) => {
    const name = textIn(form, "name").trim();
    await api("get", "/me", { headers: { "Reckoner-View-As": encodeURIComponent(name) } });
    viewAs(name);
  };
  return (
    <ActionDialog title={t.viewAs} action={t.viewAs} run={view}>
      <p>{t.viewAsEffect}</p>
      <OutsideName />
    </ActionDialog>
  );
}
