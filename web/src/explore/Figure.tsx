import { useMessages } from "../i18n/language";
import type { MeasureColumn } from "../query/columns";
import { classes } from "../ui/classes";
import styles from "./Figure.module.css";
import { messages } from "./messages";

interface FigureProps {
  column: MeasureColumn;
  value: unknown;
  onOpen?: () => void;
  className?: string;
  tabIndex?: number;
}

/** One number, which opens its rows if the model has them. */
export function Figure({ column, value, onOpen, className, tabIndex }: FigureProps) {
  const t = useMessages(messages);
  const text = column.show(value) || "–";
  const direction = column.choice.change ? Math.sign(Number(value)) : 0;
  const looks = classes(styles.figure, direction > 0 && styles.up, direction < 0 && styles.down, className);
  if (!onOpen || value === undefined) return <span className={looks}>{text}</span>;
  return (
    <button className={looks} tabIndex={tabIndex} title={t.openRows(column.label)} onClick={onOpen}>
      {text}
    </button>
  );
}
