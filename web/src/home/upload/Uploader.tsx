import { FileSpreadsheet } from "lucide-react";
import { ApiError } from "../../api/client";
import { common } from "../../i18n/common";
import { useLanguage, useMessages } from "../../i18n/language";
import { Button } from "../../ui/Button";
import { textIn } from "../../ui/Form";
import { ErrorNote } from "../../ui/States";
import { DropZone } from "./DropZone";
import { messages } from "./messages";
import { QuestionFields, SettingFields } from "./Remedies";
import { Unsettled, withAnswer, type Settings } from "./transfer";
import styles from "./Upload.module.css";
import { useUpload } from "./useUpload";

function FileLine({ file }: { file: File }) {
  const [unit, size] = file.size < 1e6 ? ["kilobyte", 1e3] : ["megabyte", 1e6];
  const format = new Intl.NumberFormat(useLanguage(), { style: "unit", unit, maximumSignificantDigits: 3 });
  return (
    <div className={styles.file}>
      <span className={styles.icon}>
        <FileSpreadsheet />
      </span>
      <div>
        <p className={styles.lead}>{file.name}</p>
        <p className={styles.small}>{format.format(Math.max(1, file.size / size))}</p>
      </div>
    </div>
  );
}

function Progress({ sent }: { sent: number }) {
  const t = useMessages(messages);
  const isSent = sent >= 1;
  return (
    <div className={styles.progress}>
      <progress aria-label={t.sending} value={isSent ? undefined : sent} />
      <p role="status">{isSent ? t.reading : t.sending}</p>
      {!isSent && <span aria-hidden>{Math.floor(sent * 100)}%</span>}
    </div>
  );
}

function mended(settings: Settings, error: Error | null, form: FormData): Settings {
  if (error instanceof Unsettled) return withAnswer(settings, error.question, textIn(form, "answer"));
  const given = [...form.keys()].map((name) => [name, textIn(form, name) || undefined] as const);
  return { ...settings, ...Object.fromEntries(given) };
}

/** From a drop zone, through progress and the server's questions, to the new dashboard. */
export function Uploader({ onBegin }: { onBegin?: () => void }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { attempt, sent, cancel } = useUpload();
  const begin = (file: File) => {
    onBegin?.();
    attempt.mutate({ file, settings: {} });
  };
  if (attempt.isIdle) return <DropZone onFile={begin} />;

  const { error } = attempt;
  const { file, settings } = attempt.variables;
  const isAsked = error instanceof Unsettled;
  return (
    <form
      className={styles.stack}
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate({ file, settings: mended(settings, error, new FormData(event.currentTarget)) });
      }}
    >
      <FileLine file={file} />
      {!error && <Progress sent={sent} />}
      {isAsked ? <QuestionFields error={error} /> : <ErrorNote error={error} />}
      {!isAsked && error instanceof ApiError && error.code === "invalid_request" && (
        <SettingFields settings={settings} />
      )}
      <div className={styles.actions}>
        <Button autoFocus onClick={cancel}>
          {error ? t.chooseAnother : words.cancel}
        </Button>
        {error && (
          <Button type="submit" variant="primary">
            {isAsked ? t.proceed : words.retry}
          </Button>
        )}
      </div>
    </form>
  );
}
