import { Plus } from "lucide-react";
import type { Field, Grain } from "../api/types";
import { subjectsOf } from "../charts/shape";
import { grains } from "../filters/ranges";
import { common } from "../i18n/common";
import { useLanguage, useMessages } from "../i18n/language";
import { grainOf, measureOf, type Measure } from "../query/choices";
import { shiftLabel, variationLabel } from "../query/labels";
import { Button } from "../ui/Button";
import { Labelled, Select } from "../ui/Form";
import { Row } from "../ui/Page";
import { isDated, isNumeric } from "../values/types";
import { pruned } from "./document";
import { FormatFields } from "./FormatFields";
import type { Shown } from "./labels";
import { messages } from "./messages";
import { withGrain, withMeasureChanged, withRemark } from "./tileFields";
import { useBoard, type TileEditing } from "./useBoard";

type Props = TileEditing & { at: number; shown: Shown };

const shifts = [
  ...["1 year", "1 quarter", "1 month", "1 week", "1 day"],
  ...["year", "quarter", "month", "day"].map((grain) => `end of previous ${grain}`),
];
const spans: Pick<Measure, "toDate" | "rolling">[] = [
  {},
  ...(["month", "quarter", "year"] as const).map((toDate) => ({ toDate })),
  ...["7 days", "30 days", "4 weeks", "3 months", "12 months"].map((rolling) => ({ rolling })),
];

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function GrainSelect({ tile, at, field, onChange }: TileEditing & { at: number; field: Field }) {
  const t = useMessages(messages);
  const names = useMessages(common).grains;
  if (!isDated(field.type)) return null;
  const offered = grains.filter((grain) => grain !== "hour" || field.type !== "date");
  return (
    <Select<Grain | "">
      aria-label={t.grainOf(field.displayName)}
      value={grainOf(tile.dimensions![at]!) ?? ""}
      options={[...offered.map((value) => ({ value, label: names[value] })), { value: "", label: t.exact }]}
      onChange={(grain) => onChange(withGrain(tile, at, grain || undefined))}
    />
  );
}

function SpanSelect({ measure, onChange }: { measure: Measure; onChange: (span: Partial<Measure>) => void }) {
  const t = useMessages(messages);
  const language = useLanguage();
  const own = { toDate: measure.toDate, rolling: measure.rolling };
  const isOwn = (span: Partial<Measure>) => span.toDate === own.toDate && span.rolling === own.rolling;
  const offered = spans.some(isOwn) ? spans : [...spans, own];
  const wording = (span: Partial<Measure>) => capitalised(variationLabel({ name: "", ...span }, language));
  return (
    <Labelled label={t.span}>
      <Select
        value={offered.findIndex(isOwn)}
        options={offered.map((span, value) => ({ value, label: wording(span) || t.eachPeriod }))}
        onChange={(value) => onChange({ toDate: undefined, rolling: undefined, ...offered[value] })}
      />
    </Labelled>
  );
}

function ShiftFields(props: {
  shift: string;
  measure: Measure;
  onChange: (change: Partial<Measure>) => void;
}) {
  const { shift, measure, onChange } = props;
  const t = useMessages(messages);
  const language = useLanguage();
  const offered = [...new Set([...shifts, shift])];
  return (
    <>
      <Labelled label={t.against}>
        <Select
          value={shift}
          options={offered.map((value) => ({ value, label: capitalised(shiftLabel(value, language)) }))}
          onChange={(value) => onChange({ shift: value })}
        />
      </Labelled>
      {!measure.share && (
        <Labelled label={t.showAs}>
          <Select
            value={measure.change ?? "earlier"}
            options={(["relative", "difference", "earlier"] as const).map((value) => ({
              value,
              label: t.changes[value],
            }))}
            onChange={(value) => onChange({ change: value === "earlier" ? undefined : value })}
          />
        </Labelled>
      )}
    </>
  );
}

export function MeasureSettings({ tile, model, at, shown, onChange }: Props) {
  const t = useMessages(messages);
  const measures = tile.measures ?? [];
  const measure = measureOf(measures[at]!);
  const hasTime = useBoard().modelNamed(measure.model ?? model.name).time !== null;
  const isPlain = !measure.shift && !measure.share;
  const isNumber = shown.field !== undefined && isNumeric(shown.field.type);
  const change = (keys: Partial<Measure>) => onChange(withMeasureChanged(tile, at, keys, model));
  const adder = (text: string, remarks: Partial<Measure>[]) => (
    <Button small icon={Plus} onClick={() => onChange(withRemark(tile, at, remarks, model))}>
      {text}
    </Button>
  );
  // Along a time axis, last year's line says more than its ratio.
  const usualChange = ["line", "area", "combined"].includes(tile.chart)
    ? {}
    : { change: "relative" as const };
  const comparisons = shifts.map((shift) => ({ shift, ...usualChange }));
  const isFraction = Boolean(measure.share) || measure.change === "relative";
  const inherited = isFraction ? { style: "percent" as const } : shown.field?.format;
  return (
    <>
      {isPlain && isNumber && (
        <Row>
          {hasTime && adder(t.addComparison, comparisons)}
          {tile.dimensions && adder(t.addShare, [{ share: true }])}
        </Row>
      )}
      {measure.shift && <ShiftFields shift={measure.shift} measure={measure} onChange={change} />}
      {hasTime && subjectsOf(measures)[at] === at && <SpanSelect measure={measure} onChange={change} />}
      {isNumber && (
        <FormatFields
          format={tile.formats && Object.hasOwn(tile.formats, shown.id) ? tile.formats[shown.id] : inherited}
          onChange={(format = inherited && { style: "number" }) =>
            onChange(
              { ...tile, formats: pruned({ ...tile.formats, [shown.id]: format! }) },
              `format ${shown.id}`,
            )
          }
        />
      )}
    </>
  );
}
