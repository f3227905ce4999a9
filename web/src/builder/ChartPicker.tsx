import { useState } from "react";
import type { Chart } from "../api/types";
import { shapeOf, whyNot } from "../charts/fit";
import { kinds } from "../charts/kinds";
import { messages as chartMessages } from "../charts/messages";
import { useLanguage, useMessages } from "../i18n/language";
import { charts } from "./document";
import { messages } from "./messages";
import styles from "./panels.module.css";
import { fieldsOf, withChart } from "./tileFields";
import type { TileEditing } from "./useBoard";

/** A type that does not fit can still be reached, so that it can say why. */
export function ChartPicker({ tile, model, onChange }: TileEditing) {
  const t = useMessages(messages);
  const { names } = useMessages(chartMessages);
  const language = useLanguage();
  const [pointed, setPointed] = useState<Chart>();
  const shape = shapeOf(tile, fieldsOf(model));
  const told = pointed ?? tile.chart;
  const reason = whyNot(told, shape, language);
  return (
    <div role="group" aria-label={t.chart}>
      <h3 className={styles.caption}>{t.chart}</h3>
      <div className={styles.charts} onMouseLeave={() => setPointed(undefined)}>
        {charts
          .filter((chart) => chart !== "text")
          .map((chart) => {
            const Icon = kinds[chart].icon;
            const why = whyNot(chart, shape, language);
            return (
              <button
                key={chart}
                type="button"
                aria-pressed={chart === tile.chart}
                aria-disabled={why !== undefined}
                aria-description={why}
                onMouseEnter={() => setPointed(chart)}
                onFocus={() => setPointed(chart)}
                onBlur={() => setPointed(undefined)}
                onClick={() => why === undefined && chart !== tile.chart && onChange(withChart(tile, chart))}
              >
                <Icon />
                {names[chart]}
              </button>
            );
          })}
      </div>
      <p className={styles.reason}>{reason && t.unfit(names[told], reason)}</p>
    </div>
  );
}
