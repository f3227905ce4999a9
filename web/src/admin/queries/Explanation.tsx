import type { Schemas } from "../../api/types";
import { useMessages } from "../../i18n/language";
import { Row } from "../../ui/Page";
import { Badge } from "../../ui/States";
import { messages as shared } from "../messages";
import { Code, Facts } from "../parts/Details";
import { useWording } from "../parts/useWording";
import { messages } from "./messages";
import styles from "./queries.module.css";

export function ServedBy({ server }: { server: Schemas["ServedBy"] }) {
  return (
    <Badge tone={server === "engine" ? "warning" : "good"}>{useMessages(messages).servers[server]}</Badge>
  );
}

const asCode = (lines: (string | null | undefined)[] = []) =>
  lines.some(Boolean) && <code>{lines.join("\n")}</code>;

/** Most rollups are passed over for the same few reasons, so each reason is given once. */
function PassedOver({ sources }: { sources: Schemas["Step"]["passedOver"] }) {
  const reasons = [...new Set(sources.map(({ reason }) => reason))];
  return reasons.map((reason) => {
    const names = sources.filter((source) => source.reason === reason).map(({ name }) => name);
    return (
      <details key={reason} className={styles.reason} open={names.length === 1}>
        <summary>
          {reason} <Badge>{names.length}</Badge>
        </summary>
        <p className="muted">{names.join("\n")}</p>
      </details>
    );
  });
}

function Step({ step, number }: { step: Schemas["Step"]; number: number }) {
  const t = { ...useMessages(shared), ...useMessages(messages) };
  const { count, duration } = useWording();
  const { plan, read, passedOver, parameters } = step;
  return (
    <div role="group" aria-label={t.step(number)} className={styles.step}>
      <Row>
        <h3>
          {t.step(number)} · {step.subject}
        </h3>
        <ServedBy server={step.servedBy} />
        <span className="muted">
          {duration(step.elapsedMs)} · {step.purpose}
        </span>
      </Row>
      <Facts
        facts={[
          [t.read, read.map(({ name, rows }) => t.withRows(name, count(rows))).join("\n")],
          [t.passedOver, passedOver.length > 0 && <PassedOver sources={passedOver} />],
          [t.groupBy, asCode(plan.groupBy)],
          [t.aggregates, asCode(plan.aggregates)],
          [t.filter, asCode([plan.filter])],
          [t.joins, asCode(plan.joins)],
          [t.rows, count(step.rows)],
        ]}
      />
      <details>
        <summary>{t.sql}</summary>
        <Code label={t.sql} text={step.sql} />
        <Facts facts={[[t.parameters, asCode(parameters.map((value) => JSON.stringify(value)))]]} />
      </details>
    </div>
  );
}

export function Explanation({ explanation }: { explanation: Schemas["Explanation"] }) {
  const t = useMessages(messages);
  const { duration } = useWording();
  return (
    <>
      <div className={styles.step}>
        <h3>{t.explanation}</h3>
        <Facts
          facts={[
            [t.servedBy, <ServedBy server={explanation.servedBy} />],
            [t.took, duration(explanation.elapsedMs)],
            [t.rewrites, explanation.rewrites.join(", ")],
          ]}
        />
      </div>
      {explanation.steps.map((step, place) => (
        <Step key={place} step={step} number={place + 1} />
      ))}
    </>
  );
}
