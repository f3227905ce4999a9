import { Check, ChevronDown, Plus, Square } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { matcherOf } from "../../ui/search";
import { common } from "../../i18n/common";
import { useMessages } from "../../i18n/language";
import { Button, type ButtonProps } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { moveFocusByArrows, Popover } from "../../ui/Popover";
import { messages } from "../messages";
import styles from "./Picker.module.css";

export interface Choice {
  label: string;
  detail?: string;
  /** Shown in the place of `detail`, but not searched. */
  count?: string;
  group?: string;
  icon?: ReactNode;
  /** Given for all or none. The list then stays open, for choosing several. */
  isChosen?: boolean;
  onPick: () => void;
}

const mostShown = 100;

interface ChoicesProps {
  list: () => Choice[];
  close: () => void;
  /** Stands for the list while there is none. */
  instead?: ReactNode;
  note?: string;
}

export function Choices({ list, close, instead, note }: ChoicesProps) {
  const t = useMessages(messages);
  const { search: searchLabel } = useMessages(common);
  const [search, setSearch] = useState("");
  const matches = matcherOf(search);
  const found = list().filter(({ label, detail, group }) => matches(label, detail, group));
  const pick = ({ isChosen, onPick }: Choice) => {
    if (isChosen === undefined) close();
    onPick();
  };
  return (
    <div className={styles.picker} onKeyDown={moveFocusByArrows}>
      <input
        aria-label={searchLabel}
        placeholder={searchLabel}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
          event.preventDefault();
          if (found[0]) pick(found[0]);
        }}
      />
      <div className={styles.choices}>
        {found.slice(0, mostShown).map((choice, place) => (
          <Fragment key={place}>
            {choice.group !== found[place - 1]?.group && <p className={styles.group}>{choice.group}</p>}
            <button type="button" aria-pressed={choice.isChosen} onClick={() => pick(choice)}>
              {choice.isChosen ? (
                <Check />
              ) : (
                (choice.icon ?? (choice.isChosen === false && <Square className="muted" />))
              )}
              <span>{choice.label}</span>
              <small>{choice.count ?? (choice.detail !== choice.label && choice.detail)}</small>
            </button>
          </Fragment>
        ))}
        {instead ?? (found.length === 0 && <p className={styles.group}>{t.nothingFound}</p>)}
        {found.length > mostShown && <p className={styles.group}>{t.moreFound(found.length - mostShown)}</p>}
      </div>
      {note && <p className={styles.group}>{note}</p>}
    </div>
  );
}

interface PickerProps {
  label: string;
  /** Called only while the list is open. */
  choices: () => Choice[];
}

export function AddPicker({ label, choices, ...look }: PickerProps & Pick<ButtonProps, "icon" | "variant">) {
  return (
    <Popover
      label={label}
      trigger={(props) => (
        <Button {...props} small icon={Plus} {...look}>
          {label}
        </Button>
      )}
    >
      {(close) => <Choices list={choices} close={close} />}
    </Popover>
  );
}

interface SelectProps extends PickerProps {
  chosen?: Pick<Choice, "label" | "detail" | "icon">;
}

/** Like a select, but it can be searched. */
export function SelectPicker({ label, choices, chosen }: SelectProps) {
  const t = useMessages(messages);
  const detail = chosen?.detail === chosen?.label ? undefined : chosen?.detail;
  return (
    <Popover
      label={label}
      trigger={(props) => (
        <button
          {...props}
          type="button"
          className={classes(styles.select, !chosen && "muted")}

          title={chosen && [chosen.label, detail].filter(Boolean).join(" · ")}
        >
          <span className="for-screen-readers">{label}: </span>
          {chosen?.icon}
          <span>{chosen?.label ?? t.choose}</span> <small>{detail}</small>
          <ChevronDown className="muted" />
        </button>
      )}
    >
      {(close) => <Choices list={choices} close={close} />}
    </Popover>
  );
}
