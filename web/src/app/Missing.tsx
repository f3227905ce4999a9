import { Compass } from "lucide-react";
import { ApiError } from "../api/client";
import { useMessages } from "../i18n/language";
import { links, type ViewedKind } from "../routing/links";
import { LinkButton } from "../ui/Button";
import { EmptyState } from "../ui/States";
import { messages } from "./messages";

export const isMissing = (error: Error | null): boolean =>
  error instanceof ApiError && error.code === "not_found";

/** The server does not tell what is absent from what the user may not view. */
export function Missing({ kind }: { kind: ViewedKind }) {
  const t = useMessages(messages);
  return (
    <EmptyState icon={Compass} title={t.missing[kind]} hint={t.missingHint}>
      <LinkButton href={links.home}>{t.goHome}</LinkButton>
    </EmptyState>
  );
}
