import { useQuery } from "@tanstack/react-query";
import { ChevronDown, Eye, Link, LogOut, Pencil, Plus, Trash2, UserCheck, Users, UserX } from "lucide-react";
import { viewAs } from "../../app/session";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { Menu, type MenuItem } from "../../ui/Popover";
import { matcherOf } from "../../ui/search";
import { Badge, EmptyState, Loaded } from "../../ui/States";
import { messages as shared } from "../messages";
import { useDialog } from "../parts/ActionDialog";
import { FilterInput, useFilter } from "../parts/filtering";
import { Opener, Table, type Column } from "../parts/Table";
import { useWording } from "../parts/useWording";
import { messages } from "./messages";
import { usersQuery, type User } from "./person";
import { usePersonColumns } from "./usePersonColumns";
import {
  DeleteDialog,
  DisableDialog,
  LinkDialog,
  SessionsDialog,
  UserDialog,
  ViewAsDialog,
} from "./UserDialogs";

const tones = { active: "good", noPassword: "warning", disabled: "neutral" } as const;
const stateOf = (user: User) => (user.disabled ? "disabled" : user.hasPassword ? "active" : "noPassword");

export function UsersPage() {
  const t = { ...useMessages(common), ...useMessages(shared), ...useMessages(messages) };
  const { count } = useWording();
  const users = useQuery(usersQuery);
  const search = useFilter("search");
  const [dialog, open] = useDialog();
  const traits = usePersonColumns();
  const stateText = (user: User) => t.states[stateOf(user)];
  const isFound = (user: User) =>
    matcherOf(search)(user.name, stateText(user), ...traits.map(({ cell }) => cell(user)));

  const columns: Column<User>[] = [
    {
      id: "name",
      header: t.name,
      cell: (user) => <Opener onClick={() => open(<UserDialog user={user} />)}>{user.name}</Opener>,
      sortKey: (user) => user.name,
    },
    ...traits,
    {
      id: "state",
      header: t.state,
      cell: (user) => <Badge tone={tones[stateOf(user)]}>{stateText(user)}</Badge>,
      sortKey: stateText,
    },
  ];
  const actionsOn = (user: User): MenuItem[] => [
    { label: t.edit, icon: Pencil, onSelect: () => open(<UserDialog user={user} />) },
    { label: t.viewAs, icon: Eye, isDisabled: user.disabled, onSelect: () => viewAs(user.name) },
    {
      label: t.passwordLink,
      icon: Link,
      isDisabled: user.disabled,
      onSelect: () => open(<LinkDialog name={user.name} />),
    },
    { label: t.endSessions, icon: LogOut, onSelect: () => open(<SessionsDialog name={user.name} />) },
    {
      label: user.disabled ? t.enable : t.disable,
      icon: user.disabled ? UserCheck : UserX,
      onSelect: () => open(<DisableDialog user={user} />),
    },
    { label: t.delete, icon: Trash2, onSelect: () => open(<DeleteDialog name={user.name} />) },
  ];
  const actions = (
    <>
      <FilterInput stateKey="search" label={t.search} />
      <Menu
        label={t.outsideUsers}
        align="end"
        trigger={(props) => (
          <Button {...props}>
            {t.outsideUsers}
            <ChevronDown />
          </Button>
        )}
        items={[
          { label: t.viewAs, icon: Eye, onSelect: () => open(<ViewAsDialog />) },
          { label: t.endSessions, icon: LogOut, onSelect: () => open(<SessionsDialog />) },
        ]}
      />
      <Button variant="primary" icon={Plus} onClick={() => open(<UserDialog />)}>
        {t.addUser}
      </Button>
    </>
  );
  return (
    <Page
      title={t.sections.users}
      beside={users.data && <Badge>{count(users.data.length)}</Badge>}
      actions={actions}
    >
      <Loaded query={users}>
        {(all) => (
          <Table
            label={t.sections.users}
            columns={columns}
            rows={search ? all.filter(isFound) : all}
            keyOf={(user) => user.name}
            menu={(user) => ({ name: user.name, items: actionsOn(user) })}
            empty={all.length === 0 && <EmptyState icon={Users} title={t.noUsers} hint={t.noUsersHint} />}
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
