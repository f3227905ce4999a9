import type { ComponentProps } from "react";
import type { Schemas } from "../../api/types";
import { useMessages } from "../../i18n/language";
import { classes } from "../../ui/classes";
import { Badge } from "../../ui/States";
import { WithRemark } from "../parts/Table";
import { useWording } from "../parts/useWording";
import styles from "./accelerators.module.css";
import { messages } from "./messages";

const tones = {
  ready: "good",
  building: "accent",
  waiting: "neutral",
  failed: "danger",
  off: "neutral",
} as const;

function Bar({ share, className, ...rest }: { share: number } & ComponentProps<"div">) {
  const percent = Math.min(100, Math.round(share * 100));
  return (
    <div className={classes(styles.bar, className)} aria-valuenow={percent} {...rest}>
      {share > 0 && <span style={{ width: `${percent}%` }} />}
    </div>
  );
}

export function DiskGauge({ of, use: { bytes, limit } }: { of: string; use: Schemas["DiskUse"] }) {
  const t = useMessages(messages);
  const { size } = useWording();
  const share = bytes / Math.max(limit, 1);
  const used = t.used(size(bytes), size(limit));
  return (
    <div className={styles.disk}>
      <p>
        <span>{t.diskFor(of)}</span> {used}
      </p>
      <Bar
        role="meter"
        aria-label={t.diskFor(of)}
        aria-valuetext={used}
        share={share}
        className={classes(share > 0.9 && styles.nearlyFull)}
      />
    </div>
  );
}

export function BuildState(
  accelerator: Schemas["Accelerator"] & Partial<Pick<Schemas["Snapshot"], "progress">>,
) {
  const t = useMessages(messages);
  const { count } = useWording();
  const { state, cause, stored, progress } = accelerator;
  const parts = progress && progress.parts > 1 ? progress : undefined;
  const remarks = [
    cause,
    parts && t.partsDone(count(parts.partsDone), count(parts.parts)),
    progress && t.rowsRead(count(progress.rows)),
    state !== "ready" && stored && t.previousAnswers,
  ];
  return (
    <WithRemark remark={remarks.filter(Boolean).join(" · ")}>
      <div className={styles.building}>
        <Badge tone={tones[state]}>{t.states[state]}</Badge>
        {parts && <Bar role="progressbar" aria-label={t.progress} share={parts.partsDone / parts.parts} />}
      </div>
    </WithRemark>
  );
}
