import { Compass, Gauge, KeyRound, Network, ScrollText, ShieldCheck, Timer, Users } from "lucide-react";
import { lazy, Suspense } from "react";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { EmptyState, Loading } from "../ui/States";
import { AcceleratorsPage } from "./accelerators/AcceleratorsPage";
import styles from "./AdminPage.module.css";
import { AuditPage } from "./audit/AuditPage";
import { messages } from "./messages";
import { UsersPage } from "./people/UsersPage";
import { QueriesPage } from "./queries/QueriesPage";
import { TokensPage } from "./tokens/TokensPage";
import { UnitsPage } from "./units/UnitsPage";

const sections = [
  { id: "users", Icon: Users, Page: UsersPage },
  { id: "organisations", Icon: Network, Page: UnitsPage },
  { id: "grants", Icon: ShieldCheck, Page: lazy(() => import("./grants/GrantsPage")) },
  { id: "tokens", Icon: KeyRound, Page: TokensPage },
  { id: "accelerators", Icon: Gauge, Page: AcceleratorsPage },
  { id: "queries", Icon: Timer, Page: QueriesPage },
  { id: "audit", Icon: ScrollText, Page: AuditPage },
] as const;

export default function AdminPage({ name }: { name: string }) {
  const t = useMessages(messages);
  const current = sections.find(({ id }) => id === (name || "users"));
  return (
    <div className={styles.admin}>
      <nav className={`${styles.sections} not-printed`} aria-label={t.administration}>
        {sections.map(({ id, Icon }) => (
          <a key={id} href={links.admin(id)} aria-current={id === current?.id && "page"}>
            <Icon />
            {t.sections[id]}
          </a>
        ))}
      </nav>
      <div className={styles.section}>
        <Suspense fallback={<Loading />}>
          {current ? <current.Page /> : <EmptyState icon={Compass} title={t.noSection} />}
        </Suspense>
      </div>
    </div>
  );
}
