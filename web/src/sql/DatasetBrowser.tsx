import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, CornerDownLeft, KeyRound, Table2 } from "lucide-react";
import { useState } from "react";
import { datasetQuery, type Dataset } from "../code/datasets";
import { quoteName } from "../code/tokens";
import { TypeIcon } from "../code/TypeIcon";
import { useMessages } from "../i18n/language";
import { Button } from "../ui/Button";
import { moveFocusByArrows } from "../ui/Popover";
import { matcherOf } from "../ui/search";
import { SearchBox } from "../ui/SearchBox";
import { EmptyState, Loaded } from "../ui/States";
import { messages } from "./messages";
import styles from "./SqlPage.module.css";

interface Actions {
  onInsert: (text: string) => void;
  /** Shows the rows of a statement without putting it in the editor. */
  onPeek: (sql: string) => void;
}

const mostShown = 200;

function Fields({ name, onInsert }: Pick<Actions, "onInsert"> & { name: string }) {
  return (
    <Loaded query={useQuery(datasetQuery(name))}>
      {({ fields, key }) => (
        <ul className={styles.fields}>
          {fields?.map(({ fieldName, displayName, type }) => (
            <li key={fieldName}>
              <button
                type="button"
                className={styles.entry}
                title={`${displayName} (${type})`}
                onClick={() => onInsert(quoteName(fieldName))}
              >
                {key.includes(fieldName) ? <KeyRound className="muted" /> : <TypeIcon type={type} />}
                <span>{fieldName}</span>
                <small>{displayName === fieldName ? type : displayName}</small>
              </button>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}

function DatasetEntry({ dataset: { name, label }, onInsert, onPeek }: Actions & { dataset: Dataset }) {
  const t = useMessages(messages);
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <div className={styles.dataset}>
        <button
          type="button"
          className={styles.entry}
          title={label}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? <ChevronDown className="muted" /> : <ChevronRight className="muted" />}
          <span>{name}</span>
          {label !== name && <small>{label}</small>}
        </button>
        <Button
          small
          variant="quiet"
          icon={CornerDownLeft}
          label={t.insert(name)}
          onClick={() => onInsert(quoteName(name))}
        />
        <Button
          small
          variant="quiet"
          icon={Table2}
          label={t.peek(name)}
          onClick={() => onPeek(`select * from ${quoteName(name)}`)}
        />
      </div>
      {isOpen && <Fields name={name} onInsert={onInsert} />}
    </li>
  );
}

export function DatasetBrowser({ datasets, ...actions }: Actions & { datasets: Dataset[] }) {
  const t = useMessages(messages);
  const [search, setSearch] = useState("");
  if (datasets.length === 0) return <EmptyState icon={Table2} title={t.noDatasets} hint={t.noDatasetsHint} />;
  const matches = matcherOf(search);
  const found = datasets.filter(({ name, label, fields }) =>
    matches(name, label, ...(fields ?? []).flatMap((field) => [field.fieldName, field.displayName])),
  );
  return (
    <>
      <SearchBox label={t.search} value={search} onChange={setSearch} />
      <ul className={styles.datasets} onKeyDown={moveFocusByArrows}>
        {found.slice(0, mostShown).map((dataset) => (
          <DatasetEntry key={dataset.name} dataset={dataset} {...actions} />
        ))}
      </ul>
      {found.length === 0 && <p className="muted">{t.nothingFound}</p>}
      {found.length > mostShown && <p className="muted">{t.moreFound(found.length - mostShown)}</p>}
    </>
  );
}
