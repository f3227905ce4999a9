import { GitCompareArrows, History, ZoomOut } from "lucide-react";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Select } from "../ui/Form";
import { Row } from "../ui/Page";
import styles from "./Controls.module.css";
import { messages } from "./messages";
import { comparisons, type Timeline } from "./useTimeline";

export function DaysWithData({ timeline: { extent } }: { timeline: Timeline }) {
  const t = useMessages(messages);
  if (!extent.data || extent.error) return null;
  return <span className={styles.days}>{t.extent(extent.data.first, extent.data.last)}</span>;
}

export function GrainSelect({ timeline }: { timeline: Timeline }) {
  const t = useMessages(messages);
  const { grains: names } = useMessages(common);
  const { grains, chosenGrain, automaticGrain, setGrain } = timeline;
  return (
    <Select
      aria-label={t.grain}
      value={chosenGrain ?? "automatic"}
      options={[
        { value: "automatic" as const, label: t.automatic(automaticGrain && names[automaticGrain]) },
        ...grains.map((value) => ({ value, label: names[value] })),
      ]}
      onChange={(grain) => setGrain(grain === "automatic" ? undefined : grain)}
    />
  );
}

export function TimeControls({ timeline, hasMeasures }: { timeline: Timeline; hasMeasures: boolean }) {
  const t = useMessages(messages);
  const { compared } = timeline;
  return (
    <Row className={styles.time}>
      {timeline.followData && (
        <Button icon={History} onClick={timeline.followData}>
          {t.followData}
        </Button>
      )}
      {timeline.isZoomed && (
        <Button icon={ZoomOut} onClick={() => timeline.zoomOut()}>
          {t.zoomOut}
        </Button>
      )}
      {hasMeasures && (
        <Button
          icon={GitCompareArrows}
          aria-pressed={compared !== undefined}
          disabled={!timeline.canCompare}
          onClick={() => timeline.compare(compared ? undefined : "previous period")}
        >
          {t.compare}
        </Button>
      )}
      {hasMeasures && compared && (
        <Select
          aria-label={t.compareWith}
          value={compared}
          options={comparisons.map((value) => ({ value, label: t.comparisons[value] }))}
          onChange={(value) => timeline.compare(value)}
        />
      )}
    </Row>
  );
}
