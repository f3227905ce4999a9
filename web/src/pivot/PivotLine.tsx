import { ChevronDown, ChevronRight } from "lucide-react";
import { useMessages } from "../i18n/language";
import type { Measure } from "../query/choices";
import { canOpenRows, type Cell } from "../query/columns";
import { classes } from "../ui/classes";
import { INDENT, type Strip } from "./layout";
import { messages } from "./messages";
import { ALL, cellAt, type Group } from "./pivot";
import { Gap, type PartProps } from "./PivotHead";
import styles from "./PivotTable.module.css";
import { isOpenIn, toggle } from "./view";

interface LineProps extends PartProps {
  line: Group;
  rowIndex: number;
  onOpenRows?: (cell: Cell, measure: Measure) => void;
}

function LineHeading({ layout, line, view, onViewChange, onSelect }: LineProps) {
  const t = useMessages(messages);
  const label = layout.labelOf(line);
  const isOpen = isOpenIn(view, line);
  // An innermost line has no arrow, whose room it keeps.
  const depth =
    line.path.length > 1 && line.children.length === 0 ? line.path.length - 0.5 : line.path.length - 1;
  const cell = line.path.at(-1) === ALL ? undefined : cellAt(line.path, layout.downDimensions);
  return (
    <th scope="row" className={classes(styles.label, line.path.at(-1) === null && styles.noValue)}>
      <div style={{ paddingInlineStart: INDENT * depth }}>
        {line.children.length > 0 && (
          <button
            tabIndex={-1}
            className={styles.toggle}
            aria-label={isOpen ? t.collapse(label) : t.expand(label)}
            aria-expanded={isOpen}
            onClick={() => onViewChange(toggle(view, line))}
          >
            {isOpen ? <ChevronDown /> : <ChevronRight />}
          </button>
        )}
        {onSelect && cell?.length ? (
          <button tabIndex={-1} title={label} onClick={() => onSelect(cell)}>
            {label}
          </button>
        ) : (
          <span title={label}>{label}</span>
        )}
      </div>
    </th>
  );
}

function Figure({ layout, line, strip, onOpenRows }: LineProps & { strip: Strip }) {
  const t = useMessages(messages);
  const { group, measure, isTotal } = strip;
  const row = layout.rowAt(line, group);
  const text = row && (measure.show(row[measure.index]) || "–");
  const down = cellAt(line.path, layout.downDimensions);
  const across = cellAt(group.path, layout.acrossDimensions);
  const cell = down && across && [...down, ...across];
  const hasRows =
    row && cell && canOpenRows([...layout.downDimensions, ...layout.acrossDimensions], cell, measure.choice);
  const open = hasRows && onOpenRows && (() => onOpenRows(cell, measure.choice));
  return (
    <td className={classes(isTotal && styles.total)} tabIndex={open ? undefined : -1}>
      {open ? (
        <button tabIndex={-1} title={t.openRows} onClick={open}>
          {text}
        </button>
      ) : (
        text
      )}
    </td>
  );
}

export function PivotLine(props: LineProps) {
  const { layout, line, strips, rowIndex } = props;
  const isGrand = line.path[0] === ALL && line.children.length === 0 && line.path.length === 1;
  const isTotal = line.path.length < layout.downDimensions.length || line.path.includes(ALL);
  return (
    <tr aria-rowindex={rowIndex} className={classes(isTotal && styles.total, isGrand && styles.grand)}>
      <LineHeading {...props} />
      <Gap />
      {strips.map((strip) => (
        <Figure key={strip.key} {...props} strip={strip} />
      ))}
      <Gap />
    </tr>
  );
}
