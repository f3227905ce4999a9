import { Maximize2 } from "lucide-react";
import { useState, type CSSProperties } from "react";
import type { Field } from "../api/types";
import { selectionIn, toggleValue } from "../filters/selection";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { Card } from "../ui/Page";
import { Loaded } from "../ui/States";
import type { Exploration } from "./exploration";
import styles from "./Leaderboard.module.css";
import { LeaderTable } from "./LeaderTable";
import { messages } from "./messages";
import { rankingQuery, type Ranking } from "./ranking";
import { SelectionActions } from "./SelectionActions";
import { useInView } from "./useInView";
import { useLeaders } from "./useLeaders";

interface LeaderboardProps {
  field: Field;
  exploration: Exploration;
  ranking: Ranking;
  /** Its full table has just been closed. */
  takesFocus: boolean;
  onExpand: () => void;
}

export function Leaderboard({ field, exploration, ranking, takesFocus, onExpand }: LeaderboardProps) {
  const t = useMessages(messages);
  const { criteria, setCriteria, openRows } = exploration;
  const { fieldId, displayName } = field;
  const [ref, isInView] = useInView();
  const selection = selectionIn(criteria, fieldId);
  const leaders = useLeaders(rankingQuery(exploration, ranking, fieldId), selection?.values ?? [], isInView);
  // A board never shrinks, so that a click does not move the boards below it from under the pointer.
  const [mostLines, setMostLines] = useState(0);
  const lines = leaders.data ? leaders.data.leading.length + Number(leaders.data.hasMore) : 0;
  if (lines > mostLines) setMostLines(lines);
  const room = { "--lines": mostLines || undefined } as CSSProperties;
  return (
    <Card ref={ref} className={styles.board} style={room} aria-label={displayName}>
      <header>
        <h2>{displayName}</h2>
        <SelectionActions field={field} exploration={exploration} />
        <Button
          small
          variant="quiet"
          icon={Maximize2}
          label={t.expand(displayName)}
          autoFocus={takesFocus}
          onClick={onExpand}
        />
      </header>
      <div className={styles.body} aria-busy={leaders.isOutdated}>
        {(isInView || leaders.data) && (
          <Loaded query={leaders}>
            {(data) => (
              <LeaderTable
                leaders={data}
                selection={selection?.values.length ? selection : undefined}
                onToggle={(value) => setCriteria(toggleValue(criteria, fieldId, value))}
                onSort={ranking.sortBy}
                openRows={openRows}
              />
            )}
          </Loaded>
        )}
      </div>
      {leaders.data?.hasMore && !leaders.error && (
        <Button small variant="quiet" className={styles.more} onClick={onExpand}>
          {t.allValues}
        </Button>
      )}
    </Card>
  );
}
