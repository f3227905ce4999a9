import { useQuery } from "@tanstack/react-query";
import { Compass, Eye, Lock } from "lucide-react";
import { Suspense, useRef } from "react";
import { credentials } from "../api/client";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { usePath } from "../routing/location";
import logo from "../theme/logo.svg";
import { Button, LinkButton } from "../ui/Button";
import { EmptyState, Loading } from "../ui/States";
import { AccountMenu } from "./AccountMenu";
import { ErrorBoundary } from "./ErrorBoundary";
import { messages } from "./messages";
import { findRoute } from "./routes";
import { useHasRole, viewAs } from "./session";
import styles from "./Shell.module.css";
import { useStore } from "./store";

function RoutedPage({ code, segment }: NonNullable<ReturnType<typeof findRoute>>) {
  const Page = useQuery({ ...code, throwOnError: true }).data?.default;
  return Page ? <Page name={decodeURIComponent(segment)} /> : <Loading />;
}

function CurrentPage({ path }: { path: string }) {
  const t = useMessages(messages);
  const route = findRoute(path);
  const isAllowed = useHasRole(route?.role ?? "viewer");
  if (route && isAllowed) return <RoutedPage {...route} />;
  return (
    <EmptyState icon={route ? Lock : Compass} title={route ? t.notAllowed : t.noPage}>
      <LinkButton href={links.home}>{t.goHome}</LinkButton>
    </EmptyState>
  );
}

export function Shell() {
  const t = useMessages(messages);
  const path = usePath();
  const viewed = useStore(credentials).viewAs;
  const main = useRef<HTMLElement>(null);
  const sections = [
    { label: t.home, href: links.home, segment: "", isShown: true },
    { label: t.sql, href: links.sql(), segment: "sql", isShown: useHasRole("editor") },
    { label: t.admin, href: links.admin(), segment: "admin", isShown: useHasRole("admin") },
  ];
  return (
    <div className={styles.shell}>
      <header className="not-printed">
        <div className={styles.bar}>
          <Button className={styles.skip} onClick={() => main.current?.focus()}>
            {t.skip}
          </Button>
          <a className={styles.brand} href={links.home}>
            <img src={logo} alt="" width={24} height={24} />
            Reckoner
          </a>
          <nav className={styles.sections} aria-label={t.navigation}>
            {sections
              .filter((section) => section.isShown)
              .map(({ label, href, segment }) => (
                <a key={href} href={href} aria-current={segment === (path.split("/")[1] ?? "") && "page"}>
                  {label}
                </a>
              ))}
          </nav>
          <AccountMenu />
        </div>
        {viewed !== undefined && (
          <div className={styles.viewingAs}>
            <Eye />
            <p>{t.viewingAs(viewed)}</p>
            <Button small onClick={() => viewAs()}>
              {t.stopViewing}
            </Button>
          </div>
        )}
      </header>
      <main className={styles.main} ref={main} tabIndex={-1} key={path}>
        <ErrorBoundary>
          <Suspense fallback={<Loading />}>
            <CurrentPage path={path} />
          </Suspense>
        </ErrorBoundary>
      </main>
    </div>
  );
}
