import { Compass, LayoutDashboard, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { links, type ViewedKind } from "../routing/links";
import { classes } from "../ui/classes";
import styles from "./Entry.module.css";
import { FavouriteButton } from "./FavouriteButton";
import type { Item } from "./items";
import { messages } from "./messages";

const icons = { dashboard: LayoutDashboard, report: Table2, model: Compass };
export const kinds: ViewedKind[] = ["dashboard", "report", "model"];

export function KindIcon({ kind }: { kind: ViewedKind }) {
  const Icon = icons[kind];
  return (
    <span className={classes(styles.icon, styles[kind])}>
      <Icon />
    </span>
  );
}

interface EntryProps {
  href: string;
  label: string;
  detail: string;
  kind?: ViewedKind;
  children?: ReactNode;
}

/** One line of a list, or one card, all of which is its link. */
export function Entry({ href, label, detail, kind, children }: EntryProps) {
  return (
    <li className={styles.entry}>
      {kind && <KindIcon kind={kind} />}
      <div className={styles.words}>
        <a href={href} title={label}>
          {label}
        </a>
        <span title={detail}>{detail}</span>
      </div>
      {children}
    </li>
  );
}

export function ItemEntry({ item, showsKind = true }: { item: Item; showsKind?: boolean }) {
  const t = useMessages(messages);
  const { kind, name, label, size } = item;
  const kindName = useMessages(common).kinds[kind];
  const details = [showsKind && kindName, t.sizes[kind](size), showsKind && name !== label && name];
  return (
    <Entry
      href={links.view(kind, name)}
      label={label}
      detail={details.filter(Boolean).join(" · ")}
      kind={showsKind ? kind : undefined}
    >
      <FavouriteButton kind={kind} name={name} label={label} />
    </Entry>
  );
}
