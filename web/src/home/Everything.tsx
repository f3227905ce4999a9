import { useMessages } from "../i18n/language";
import type { ViewedKind } from "../routing/links";
import { Card } from "../ui/Page";
import { ItemEntry, KindIcon, kinds } from "./Entry";
import styles from "./Home.module.css";
import type { Item } from "./items";
import { messages } from "./messages";
import { ShortList } from "./Shelf";

export function KindHeading({ kind, title }: { kind: ViewedKind; title: string }) {
  const t = useMessages(messages);
  return (
    <header className={styles.kindHeading}>
      <KindIcon kind={kind} />
      <div>
        <h3>{title}</h3>
        <p>{t.purposes[kind]}</p>
      </div>
    </header>
  );
}

export function Everything({ items }: { items: Item[] }) {
  const t = useMessages(messages);
  return (
    <div className={styles.shelf}>
      <header>
        <h2>{t.everything}</h2>
      </header>
      <div className={styles.columns}>
        {kinds.map((kind) => {
          const entries = items
            .filter((item) => item.kind === kind)
            .map((item) => <ItemEntry key={item.name} item={item} showsKind={false} />);
          return (
            <Card key={kind} className={styles.column} aria-label={t.kinds[kind]}>
              <KindHeading kind={kind} title={t.kinds[kind]} />
              {entries.length > 0 ? (
                <ShortList entries={entries} atFirst={10} look="lines" />
              ) : (
                <p className={styles.none}>{t.noneOfKind}</p>
              )}
            </Card>
          );
        })}
      </div>
    </div>
  );
}
