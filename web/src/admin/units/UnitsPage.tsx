import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, CornerDownRight, Network, Pencil, Plus, Trash2 } from "lucide-react";
import { useMemo } from "react";
import { listOf } from "../../drafts/documents";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { useUrlState } from "../../routing/location";
import { Button } from "../../ui/Button";
import { Page } from "../../ui/Page";
import type { MenuItem } from "../../ui/Popover";
import { matcherOf } from "../../ui/search";
import { Badge, EmptyState, Loaded, Note } from "../../ui/States";
import { messages as shared } from "../messages";
import { useDialog } from "../parts/ActionDialog";
import { FilterInput, useFilter } from "../parts/filtering";
import { Table, type Column } from "../parts/Table";
import { useWording } from "../parts/useWording";
import { usersQuery } from "../people/person";
import { messages } from "./messages";
import { leadingTo, outside, treeOf, unfolded, type Branch } from "./tree";
import { AddDialog, DeleteDialog, MoveDialog, RenameDialog } from "./UnitDialogs";
import { unitsQuery } from "./units";
import styles from "./UnitsPage.module.css";

/** Those at the top start open, and the rest closed. The URL lists those that are otherwise. */
function useFolding(tree: Branch[]) {
  const [flipped, setFlipped] = useUrlState<string[]>("flipped", []);
  const isOpen = ({ id, depth }: Branch) => (depth === 0) !== flipped.includes(id);
  const flip = (ids: string[]) =>
    setFlipped([...new Set(flipped).symmetricDifference(new Set(ids))], { replace: true });
  const reveal = (id: string | null) => {
    const closed = leadingTo(tree, (branch) => branch.id === id).filter((branch) => !isOpen(branch));
    flip(closed.map((branch) => branch.id));
  };
  return { isOpen, flip, reveal };
}

function UnitName({ unit, isOpen, onFlip }: { unit: Branch; isOpen: boolean; onFlip?: () => void }) {
  const t = useMessages(messages);
  const isFoldable = onFlip && unit.size > 0;
  return (
    <div className={styles.unit} style={{ marginInlineStart: unit.depth * 22 }}>
      {isFoldable ? (
        <Button
          small
          variant="quiet"
          icon={isOpen ? ChevronDown : ChevronRight}
          label={t.beneathOf(unit.label)}
          aria-expanded={isOpen}
          onClick={onFlip}
        />
      ) : (
        <span />
      )}
      {unit.label}
    </div>
  );
}

export function UnitsPage() {
  const t = { ...useMessages(common), ...useMessages(shared), ...useMessages(messages) };
  const { count } = useWording();
  const units = useQuery(unitsQuery);
  const users = useQuery(usersQuery).data;
  const tree = useMemo(() => treeOf(units.data?.units ?? []), [units.data]);
  const members = useMemo(
    () => Map.groupBy(users?.flatMap((user) => listOf(user.unit)) ?? [], String),
    [users],
  );
  const membersOf = (unit: Branch) => members.get(unit.id)?.length ?? 0;
  const search = useFilter("search").trim();
  const { isOpen, flip, reveal } = useFolding(tree);
  const [dialog, open] = useDialog();
  const mayEdit = units.data?.keptIn === "catalog";

  const columns: Column<Branch>[] = [
    {
      id: "name",
      header: t.name,
      cell: (unit) => (
        <UnitName unit={unit} isOpen={isOpen(unit)} onFlip={search ? undefined : () => flip([unit.id])} />
      ),
    },
    { id: "id", header: t.id, cell: (unit) => <code>{unit.id}</code> },
    { id: "size", header: t.beneath, isNumeric: true, cell: (unit) => unit.size > 0 && count(unit.size) },
    {
      id: "users",
      header: t.members,
      isNumeric: true,
      cell: (unit) => membersOf(unit) > 0 && count(membersOf(unit)),
    },
  ];
  const add = (parent?: Branch) => open(<AddDialog choices={tree} parent={parent} onPlaced={reveal} />);
  const actionsOn = (unit: Branch): MenuItem[] => [
    { label: t.addBeneath, icon: Plus, onSelect: () => add(unit) },
    { label: t.rename, icon: Pencil, onSelect: () => open(<RenameDialog unit={unit} />) },
    {
      label: t.move,
      icon: CornerDownRight,
      onSelect: () => open(<MoveDialog unit={unit} choices={outside(tree, unit)} onPlaced={reveal} />),
    },
    {
      label: unit.size > 0 ? t.cannotDelete : t.delete,
      icon: Trash2,
      isDisabled: unit.size > 0,
      onSelect: () => open(<DeleteDialog unit={unit} members={membersOf(unit)} />),
    },
  ];
  const actions = (
    <>
      <FilterInput stateKey="search" label={t.search} />
      {mayEdit && (
        <Button variant="primary" icon={Plus} onClick={() => add()}>
          {t.addUnit}
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={t.sections.organisations}
      beside={units.data && <Badge>{count(tree.length)}</Badge>}
      actions={actions}
    >
      <p className="muted">{t.purpose}</p>
      {units.data?.keptIn === "dataset" && <Note>{t.keptInDataset}</Note>}
      <Loaded query={units}>
        {() => (
          <Table
            label={t.sections.organisations}
            columns={columns}
            rows={
              search
                ? leadingTo(tree, ({ id, label }) => matcherOf(search)(id, label))
                : unfolded(tree, isOpen)
            }
            keyOf={(unit) => unit.id}
            menu={mayEdit ? (unit) => ({ name: unit.label, items: actionsOn(unit) }) : undefined}
            pageSize={300}
            empty={
              tree.length === 0 && (
                <EmptyState icon={Network} title={t.noUnits} hint={mayEdit ? t.noUnitsHint : undefined} />
              )
            }
          />
        )}
      </Loaded>
      {dialog}
    </Page>
  );
}
