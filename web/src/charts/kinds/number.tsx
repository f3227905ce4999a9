import { Hash, MoveRight, TrendingDown, TrendingUp } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { useMessages } from "../../i18n/language";
import { shiftLabel, variationLabel } from "../../query/labels";
import { classes } from "../../ui/classes";
import { widthOf } from "../axes";
import { sizeOf, type Measure } from "../data";
import type { ChartKind, ViewProps } from "../kind";
import { messages } from "../messages";
import styles from "./number.module.css";

type AmountProps = ViewProps & { measure: Measure; className?: string; children?: ReactNode };

function Amount({ data, measure, onOpenRows, className, children }: AmountProps) {
  const value = data.rows[0]![measure.index];
  const Tag = onOpenRows ? "button" : "span";
  return (
    <Tag
      className={classes(styles.amount, className)}
      title={measure.exact(value)}
      onClick={onOpenRows && (() => onOpenRows([], measure.choice))}
    >
      {children}
      {measure.show(value) || "–"}
    </Tag>
  );
}

/** A rise is not always good, so its colour says only which way the number went. */
function Change(props: ViewProps & { measure: Measure }) {
  const size = sizeOf(props.data.rows[0], props.measure);
  const Icon = !size ? MoveRight : size > 0 ? TrendingUp : TrendingDown;
  return (
    <Amount {...props} className={classes(styles.change, !!size && (size > 0 ? styles.up : styles.down))}>
      {size !== null && <Icon />}
    </Amount>
  );
}

/** Remarks with the same words, such as a difference and its percentage, share a line. */
function Remarks({ remarks, ...props }: ViewProps & { remarks: Measure[] }) {
  const t = useMessages(messages);
  const { language } = props.data;
  const wordsOf = ({ choice: { change, shift, share } }: Measure) =>
    change ? t.versus(shiftLabel(shift!, language)) : variationLabel({ name: "", shift, share }, language);
  return [...new Set(remarks.map(wordsOf))].map((words) => (
    <p key={words} className={styles.remark}>
      {remarks
        .filter((remark) => wordsOf(remark) === words)
        .map((remark) => {
          const Shown = remark.choice.change ? Change : Amount;
          return <Shown key={remark.index} {...props} measure={remark} />;
        })}{" "}
      {words}
    </p>
  ));
}

function Numbers(props: ViewProps) {
  const { subjects, rows } = props.data;
  return (
    <div className={styles.numbers}>
      {subjects.map((subject) => (
        <div key={subject.index} className={styles.number}>
          {subjects.length > 1 && <p className={styles.label}>{subject.label}</p>}
          <p
            className={styles.value}
            style={{ "--width": widthOf(subject.show(rows[0]![subject.index])) } as CSSProperties}
          >
            <Amount {...props} measure={subject} />
          </p>
          <Remarks {...props} remarks={subject.remarks} />
        </div>
      ))}
    </div>
  );
}

export const number: ChartKind = {
  icon: Hash,
  dimensions: [0, 0],
  measures: [1, Infinity],
  takesText: true,
  merit: () => 9,
  View: Numbers,
};
