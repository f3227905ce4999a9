import { useMessages } from "../../i18n/language";
import { Labelled } from "../../ui/Form";
import { messages } from "./messages";
import type { Question, Settings, Unsettled } from "./transfer";
import styles from "./Upload.module.css";

function Choices({ question: { setting, column, choices } }: { question: Question }) {
  const t = useMessages(messages);
  const answers: Record<string, string | undefined> = t.answers;
  const labelOf = (choice: string) => {
    if (column !== null) return choice.indexOf("%d") < choice.indexOf("%m") ? t.dayFirst : t.monthFirst;
    const usual = setting === "nullValues" ? t.meanNothing(JSON.parse(choice) as string[]) : choice;
    return answers[`${setting} ${choice}`] ?? usual;
  };
  // None is chosen at first: a wrong guess here would misread the data.
  return choices.map((choice, place) => (
    <label key={choice} className={styles.choice}>
      <input type="radio" name="answer" value={choice} required autoFocus={place === 0} />
      {labelOf(choice)}
    </label>
  ));
}

/** The server's question, as a form's field named `answer`. */
export function QuestionFields({ error: { question, message } }: { error: Unsettled }) {
  const t = useMessages(messages);
  const { setting, column, choices } = question;
  const asked = setting === "format" ? t.dateQuestion(column ?? "") : t.questions[setting];
  const isName = setting === "name";
  return (
    <fieldset className={styles.question}>
      <legend>{asked}</legend>
      {isName || choices.length === 0 ? (
        <input
          name="answer"
          aria-label={asked}
          type={isName ? "text" : "number"}
          min={0}
          defaultValue={choices[0]}
          required
          autoFocus
        />
      ) : (
        <Choices question={question} />
      )}
      {!isName && (
        <p className={styles.small} lang="en">
          {message}
        </p>
      )}
    </fieldset>
  );
}

const formats = {
  csv: "CSV, TSV",
  xlsx: "Excel (xlsx)",
  parquet: "Parquet",
  json: "JSON",
  jsonl: "JSON Lines",
};

/** For any other fault in a file: a field for each setting that its message may name. */
export function SettingFields({ settings }: { settings: Settings }) {
  const t = useMessages(messages);
  return (
    <details className={styles.settings}>
      <summary>{t.howToRead}</summary>
      <div>
        {Object.entries(t.settings).map(([name, label]) => (
          <Labelled key={name} label={label} hint={name}>
            {name === "format" ? (
              <select name={name} defaultValue={settings[name]}>
                {Object.entries({ "": t.automatic, ...formats }).map(([value, text]) => (
                  <option key={value} value={value}>
                    {text}
                  </option>
                ))}
              </select>
            ) : (
              <input name={name} defaultValue={settings[name]} placeholder={t.automatic} />
            )}
          </Labelled>
        ))}
      </div>
    </details>
  );
}
