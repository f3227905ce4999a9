import { Plus } from "lucide-react";
import { lazy, Suspense } from "react";
import { useMessages } from "../../i18n/language";
import { useUrlState } from "../../routing/location";
import { Button } from "../../ui/Button";
import { Segmented } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/States";
import { messages as shared } from "../messages";
import { useDialog } from "../parts/ActionDialog";
import { messages } from "./messages";
import { NewTokenDialog, ServiceTokens } from "./ServiceTokens";

const EmbedTokens = lazy(() => import("./EmbedTokens"));
const kinds = ["service", "embed"] as const;

export function TokensPage() {
  const t = { ...useMessages(shared), ...useMessages(messages) };
  const [kind, setKind] = useUrlState<(typeof kinds)[number]>("kind", "service");
  const [dialog, open] = useDialog();
  const options = kinds.map((value) => ({ value, label: t[value] }));
  return (
    <Page
      title={t.sections.tokens}
      beside={<Segmented label={t.kindOfToken} value={kind} options={options} onChange={setKind} />}
      actions={
        kind === "service" && (
          <Button variant="primary" icon={Plus} onClick={() => open(<NewTokenDialog />)}>
            {t.makeToken}
          </Button>
        )
      }
    >
      <Suspense fallback={<Loading />}>{kind === "service" ? <ServiceTokens /> : <EmbedTokens />}</Suspense>
      {dialog}
    </Page>
  );
}
