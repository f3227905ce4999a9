import { useQuery } from "@tanstack/react-query";
import { datasetQuery, datasetsQuery } from "../code/datasets";
import { NewResourceForm } from "../drafts/NewResourceForm";
import { useMessages } from "../i18n/language";
import { useUrlState } from "../routing/location";
import { ErrorNote, Loaded, Loading, Note } from "../ui/States";
import { shownDataset } from "./controls/choices";
import { SelectPicker } from "./controls/Picker";
import { firstDocument } from "./document/defaults";
import type { FormKind } from "./document/nodes";
import styles from "./forms.module.css";
import { labelOfMeasure, messages } from "./messages";

export function NewPage({ kind }: { kind: FormKind }) {
  const t = useMessages(messages);
  const [name, setName] = useUrlState("dataset", "");
  const datasets = useQuery(datasetsQuery);
  const chosen = useQuery({ ...datasetQuery(name), enabled: name !== "" });
  const document = chosen.data && firstDocument(kind, chosen.data, (recipe) => labelOfMeasure(recipe, t));
  return (
    <NewResourceForm kind={kind} document={document}>
      <Loaded query={datasets}>
        {(all) => {
          const listed = all.find((each) => each.name === name);
          if (all.length === 0) return <Note tone="warning">{t.noDatasets}</Note>;
          return (
            <div className={styles.captioned}>
              <span>{t.dataset}</span>
              <SelectPicker
                label={t.dataset}
                chosen={listed && shownDataset(listed)}
                choices={() =>
                  all.map((each) => ({
                    ...shownDataset(each),
                    onPick: () => setName(each.name, { replace: true }),
                  }))
                }
              />
              <p className={styles.hint}>{t.startHints[kind]}</p>
            </div>
          );
        }}
      </Loaded>
      {chosen.isLoading && <Loading />}
      <ErrorNote error={chosen.error} />
    </NewResourceForm>
  );
}
