import { Fragment, type ReactNode } from "react";
import { useLanguage, useMessages } from "../../i18n/language";
import { headingOfCode } from "../../ui/errors";
import { Badge } from "../../ui/States";
import { messages } from "../messages";
import styles from "./parts.module.css";
import { indented } from "./requestText";

/** Those with no value are left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className={styles.facts}>
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Code({ label, text }: { label: string; text: string }) {
  return (
    <pre className={styles.code} role="group" aria-label={label} tabIndex={0}>
      {text}
    </pre>
  );
}

export function RequestText({ text, isCut }: { text?: string | null; isCut: boolean }) {
  const t = useMessages(messages);
  if (!text) return null;
  return (
    <>
      <h3>{t.request}</h3>
      <Code label={t.request} text={indented(text)} />
      {isCut && <p className="muted">{t.requestCut}</p>}
    </>
  );
}

export function Failure({ code }: { code: string }) {
  return (
    <Badge tone="danger">
      <span title={code}>{headingOfCode(code, useLanguage())}</span>
    </Badge>
  );
}
