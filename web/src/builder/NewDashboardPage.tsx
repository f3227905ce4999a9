import { useQuery } from "@tanstack/react-query";
import { Boxes } from "lucide-react";
import { modelsQuery } from "../api/listings";
import type { Model } from "../api/types";
import { listOf } from "../drafts/documents";
import { NewResourceForm } from "../drafts/NewResourceForm";
import { useMessages } from "../i18n/language";
import { links } from "../routing/links";
import { useUrlState } from "../routing/location";
import { LinkButton } from "../ui/Button";
import { Labelled, Select } from "../ui/Form";
import { Page } from "../ui/Page";
import { EmptyState, Loaded, Note } from "../ui/States";
import { pruned, textOf, type DashboardDocument } from "./document";
import { messages } from "./messages";

/** A link may bring a `model`, or a `seed` with the `label`, `model`, `filters` and `tiles` to start from. */
function Form({ models }: { models: Model[] }) {
  const t = useMessages(messages);
  const [seed] = useUrlState<DashboardDocument>("seed", {});
  const [wanted, setWanted] = useUrlState<string | null>("model", null);
  const model = models.find(({ name }) => name === (wanted ?? seed.model)) ?? models[0]!;
  const { filters, tiles } = model.name === seed.model ? seed : ({} as DashboardDocument);
  return (
    <NewResourceForm
      kind="dashboard"
      label={textOf(seed.label)}
      document={pruned({ model: model.name, filters, tiles })}
    >
      <Labelled label={t.model} hint={t.modelHas(model.measures.length, model.dimensions.length)}>
        <Select
          value={model.name}
          options={models.map(({ name, label }) => ({ value: name, label }))}
          onChange={(name) => setWanted(name, { replace: true })}
        />
      </Labelled>
      {listOf(tiles).length > 0 && <Note>{t.seeded(listOf(tiles).length)}</Note>}
    </NewResourceForm>
  );
}

export default function NewDashboardPage() {
  const t = useMessages(messages);
  return (
    <Loaded query={useQuery(modelsQuery)}>
      {(models) =>
        models.length > 0 ? (
          <Form models={models} />
        ) : (
          <Page title={t.dashboard}>
            <EmptyState icon={Boxes} title={t.noModels} hint={t.noModelsHint}>
              <LinkButton variant="primary" href={links.create("model")}>
                {t.newModel}
              </LinkButton>
            </EmptyState>
          </Page>
        )
      }
    </Loaded>
  );
}
