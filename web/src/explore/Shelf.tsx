import { ArrowLeft, ArrowLeftRight, ArrowRight, Calendar, ChevronDown, Plus, X } from "lucide-react";
import { useRef } from "react";
import type { Field, Grain } from "../api/types";
import { FieldPicker } from "../filters/FieldPicker";
import { common } from "../i18n/common";
import { useLanguage, useMessages } from "../i18n/language";
import type { Dimension } from "../query/choices";
import { dimensionLabel } from "../query/labels";
import { Button } from "../ui/Button";
import { Row } from "../ui/Page";
import { Menu, Popover, type MenuItem } from "../ui/Popover";
import { isDated } from "../values/types";
import styles from "./Controls.module.css";
import { messages } from "./messages";
import { isSame, moved, type Shelves, type Side } from "./shelves";

interface ShelfProps {
  side: Side;
  fields: Field[];
  shelves: Shelves;
  onChange: (shelves: Shelves) => void;
}

/** In the order in which they are taken when a date is added again. */
const grainsOf = ({ type }: Field): Grain[] =>
  isDated(type)
    ? ["year", "quarter", "month", "week", "day", ...(type === "date" ? [] : ["hour" as const])]
    : [];

function unusedChoice(field: Field, { rows, columns }: Shelves): Dimension | undefined {
  const name = field.fieldId;
  const choices = isDated(field.type) ? grainsOf(field).map((grain) => ({ name, grain })) : [{ name }];
  return choices.find((choice) => ![...rows, ...columns].some((used) => isSame(used, choice)));
}

function Chip({
  side,
  fields,
  shelves,
  onChange,
  place,
  onLeave,
}: ShelfProps & { place: number; onLeave: () => void }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const dimension = shelves[side][place]!;
  const field = fields.find(({ fieldId }) => fieldId === dimension.name)!;
  const label = dimensionLabel(field, dimension.grain, useLanguage());
  const other = side === "rows" ? "columns" : "rows";
  const move = (to: { side?: Side; place?: number; next?: Dimension } | undefined) => () => {
    onChange(moved(shelves, dimension, to && { side, place, next: dimension, ...to }));
    if (!to || to.side || to.next) onLeave();
  };
  const isLast = place === shelves[side].length - 1;
  const items: MenuItem[] = [
    ...grainsOf(field).map((grain) => ({
      label: words.grains[grain],
      icon: Calendar,
      isDisabled: grain === dimension.grain,
      onSelect: move({ next: { ...dimension, grain } }),
    })),
    { label: t.moveEarlier, icon: ArrowLeft, isDisabled: place === 0, onSelect: move({ place: place - 1 }) },
    { label: t.moveLater, icon: ArrowRight, isDisabled: isLast, onSelect: move({ place: place + 1 }) },
    {
      label: t.moveTo[other],
      icon: ArrowLeftRight,
      onSelect: move({ side: other, place: shelves[other].length }),
    },
    { label: words.remove, icon: X, onSelect: move(undefined) },
  ];
  return (
    <Menu
      label={label}
      items={items}
      trigger={(props) => (
        <Button {...props} className={styles.chip}>
          <span>{label}</span>
          <ChevronDown />
        </Button>
      )}
    />
  );
}

/** The dimensions on one side of the pivot table, outermost first. */
export function Shelf(props: ShelfProps) {
  const { side, fields, shelves, onChange } = props;
  const t = useMessages(messages);
  const addButton = useRef<HTMLButtonElement>(null);
  const add = (field: Field) =>
    onChange({ ...shelves, [side]: [...shelves[side], unusedChoice(field, shelves)!] });
  return (
    <Row role="group" aria-label={t.sides[side]} className={styles.shelf}>
      <span className="muted">{t.sides[side]}</span>
      {shelves[side].map(({ name, grain }, place) => (
        <Chip key={`${name}@${grain}`} {...props} place={place} onLeave={() => addButton.current?.focus()} />
      ))}
      <Popover
        label={t.addTo[side]}
        trigger={(trigger) => <Button {...trigger} ref={addButton} icon={Plus} label={t.addTo[side]} />}
      >
        {(close) => (
          <FieldPicker
            fields={fields.filter((field) => unusedChoice(field, shelves))}
            onPick={(fieldId) => {
              close();
              add(fields.find((field) => field.fieldId === fieldId)!);
            }}
          />
        )}
      </Popover>
    </Row>
  );
}
