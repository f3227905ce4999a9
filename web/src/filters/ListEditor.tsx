import { ClipboardList, Plus } from "lucide-react";
import { useState } from "react";
import type { Scalar } from "../api/types";
import { useLanguage, useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { classes } from "../ui/classes";
import { Checkbox } from "../ui/Form";
import { moveFocusByArrows } from "../ui/Popover";
import { SearchBox } from "../ui/SearchBox";
import { ErrorNote } from "../ui/States";
import type { EditorProps } from "./editor";
import styles from "./Editor.module.css";
import { messages } from "./messages";
import { PasteEditor } from "./PasteEditor";
import { criteriaFor, distinct, isAmong, keyOf, selectionIn, toggled } from "./selection";
import { parseValue, splitList } from "./typed";
import { listedValues, useValueList } from "./useValueList";
import { describeValue } from "./words";

/** What is ticked. Every change applies at once. */
function useTicks({ field, criteria, onChange, isSingle }: EditorProps) {
  const selection = selectionIn(criteria, field.fieldId);
  const ticked = selection?.values ?? [];
  // With nothing ticked there is no criterion to hold this.
  const [wouldExclude, setWouldExclude] = useState(selection?.isExcluded ?? false);
  const isExcluded = selection?.isExcluded ?? wouldExclude;
  const tick = (values: Scalar[]) => {
    const isNullLatest = values.at(-1) === null;
    const kept = isSingle ? values.filter((value) => (value === null) === isNullLatest) : values;
    onChange(criteriaFor(field.fieldId, { values: kept, isExcluded }));
  };
  const setExcluded = (next: boolean) => {
    setWouldExclude(next);
    if (ticked.length > 0) onChange(criteriaFor(field.fieldId, { values: ticked, isExcluded: next }));
  };
  return { ticked, tick, isExcluded, setExcluded };
}

export function ListEditor(props: EditorProps) {
  const { field } = props;
  const t = useMessages(messages);
  const language = useLanguage();
  const { ticked, tick, isExcluded, setExcluded } = useTicks(props);
  const [text, setText] = useState("");
  const [pasted, setPasted] = useState<string>();
  // These lead the list. It is not sorted anew at each tick, which would move it under the pointer.
  const [leading, setLeading] = useState(ticked);
  const search = text.trim();
  const typed = search === "" ? undefined : parseValue(search, field.type);
  const list = useValueList(props, typed ?? search);
  const add = (values: Scalar[]) => {
    const next = distinct([...ticked, ...values]);
    if (next.length > ticked.length) tick(next);
    setLeading(next);
    setText("");
    setPasted(undefined);
  };
  if (pasted !== undefined) {
    return <PasteEditor field={field} pasted={pasted} taken={ticked.length} onDone={add} />;
  }

  const listed = list.values.filter((value) => value !== null);
  const everyValue = [...leading.slice(0, listedValues), ...listed, ...ticked.slice(-listedValues), null];
  const options = search === "" ? distinct(everyValue) : listed;
  const tickedKeys = new Set(ticked.map(keyOf));
  const isTypable = field.type !== "boolean";
  const prompt = props.values ? t.findValue : t.typeValue;
  const soleMatch = !list.isBehind && listed.length === 1 ? listed[0] : undefined;
  const entered = soleMatch ?? typed;
  return (
    <>
      <div className={styles.stack} onKeyDown={moveFocusByArrows}>
        {isTypable && (
          <SearchBox
            label={prompt}
            value={text}
            onChange={setText}
            onEnter={() => {
              if (search !== "" && entered !== undefined) add([entered]);
            }}
            onPaste={(event) => {
              const clip = event.clipboardData.getData("text");
              if (splitList(clip).length < 2) return;
              event.preventDefault();
              setPasted(clip);
            }}
          />
        )}
        <div className={classes(styles.options, list.isBehind && styles.behind)} aria-busy={list.isBehind}>
          {options.map((value) => (
            <Checkbox
              key={JSON.stringify(keyOf(value))}
              label={describeValue(value, field.type, language)}
              checked={tickedKeys.has(keyOf(value))}
              onChange={() => tick(toggled(ticked, value))}
            />
          ))}
          {props.values && options.length === 0 && !list.isBehind && (
            <p className={styles.hint}>{t.noValues}</p>
          )}
          {typed !== undefined && !isAmong(listed, typed) && (
            <Button variant="quiet" icon={Plus} onClick={() => add([typed])}>
              {t.use(typed)}
            </Button>
          )}
        </div>
      </div>
      <ErrorNote error={list.error} />
      {list.total > list.values.length && (
        <p className={styles.hint}>{t.shown(list.values.length, list.total)}</p>
      )}
      <div className={classes(styles.footer, styles.ruled)}>
        <Checkbox
          label={t.exclude}
          checked={isExcluded}
          onChange={({ target }) => setExcluded(target.checked)}
        />
        {isTypable && (
          <Button small variant="quiet" icon={ClipboardList} onClick={() => setPasted("")}>
            {t.paste}
          </Button>
        )}
      </div>
    </>
  );
}
