import { ArrowDown, ArrowUp, ArrowUpDown, ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { useMessages } from "../i18n/language";
import type { Cell } from "../query/columns";
import { classes } from "../ui/classes";
import type { Layout, Strip } from "./layout";
import { messages } from "./messages";
import { cellAt } from "./pivot";
import styles from "./PivotTable.module.css";
import { sortBy, type PivotView } from "./view";

export interface PartProps {
  layout: Layout;
  /** Those in view. */
  strips: Strip[];
  view: PivotView;
  onViewChange: (view: PivotView) => void;
  onSelect?: (cell: Cell) => void;
}

/** Stands for the columns that are out of view on one side. */
export const Gap = () => <td aria-hidden className={styles.gap} />;

function Corner({ layout, view, onViewChange }: PartProps) {
  const t = useMessages(messages);
  const text = layout.downDimensions.map(({ label }) => label).join(" › ");
  const action = view.isCollapsed ? t.expandAll : t.collapseAll;
  return (
    <th scope="col" className={styles.label}>
      <div>
        {layout.downDimensions.length > 1 && (
          <button
            tabIndex={-1}
            className={styles.toggle}
            aria-label={action}
            title={action}
            onClick={() => onViewChange({ sort: view.sort, isCollapsed: !view.isCollapsed })}
          >
            {view.isCollapsed ? <ChevronsUpDown /> : <ChevronsDownUp />}
          </button>
        )}
        <span title={text}>{text}</span>
      </div>
    </th>
  );
}

function SortHeading({ layout, strip, view, onViewChange }: PartProps & { strip: Strip }) {
  const t = useMessages(messages);
  const sort = view.sort?.by === strip.key ? view.sort : undefined;
  const name = [...strip.headings.map(({ text }) => text), strip.measure.label].filter(Boolean).join(" · ");
  return (
    <th
      scope="col"
      className={styles.sortable}
      aria-sort={sort && (sort.descending ? "descending" : "ascending")}
    >
      <button tabIndex={-1} title={t.sortBy(name)} onClick={() => onViewChange(sortBy(view, strip.key))}>
        {sort && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
        {!sort && !layout.namesMeasures && <ArrowUpDown />}
        <span className={classes(!layout.namesMeasures && "for-screen-readers")}>{strip.label}</span>
      </button>
    </th>
  );
}

function GroupHeadings({ layout, strips, onSelect, depth }: PartProps & { depth: number }) {
  return [...Map.groupBy(strips, ({ headings }) => headings[depth]!.key)].map(([key, run]) => {
    const { group, headings } = run[0]!;
    const { text } = headings[depth]!;
    const isValue = depth < group.path.length && typeof group.path[depth] !== "symbol";
    const cell = isValue && cellAt(group.path.slice(0, depth + 1), layout.acrossDimensions);
    return (
      <th key={key} scope="colgroup" colSpan={run.length} className={styles.group} title={text}>
        {onSelect && cell ? (
          <button tabIndex={-1} onClick={() => onSelect(cell)}>
            {text}
          </button>
        ) : (
          <span className={classes(group.path[depth] === null && "muted")}>{text}</span>
        )}
      </th>
    );
  });
}

export function PivotHead(props: PartProps) {
  const { layout, strips } = props;
  return (
    <thead>
      {layout.acrossDimensions.map(({ label }, depth) => (
        <tr key={depth} aria-rowindex={depth + 1}>
          <th scope="row" className={classes(styles.label, styles.acrossName)} title={label}>
            {label}
          </th>
          <Gap />
          <GroupHeadings {...props} depth={depth} />
          <Gap />
        </tr>
      ))}
      <tr aria-rowindex={layout.acrossDimensions.length + 1}>
        <Corner {...props} />
        <Gap />
        {strips.map((strip) => (
          <SortHeading key={strip.key} {...props} strip={strip} />
        ))}
        <Gap />
      </tr>
    </thead>
  );
}
