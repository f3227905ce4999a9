import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { common } from "../i18n/common";
import { useMessages } from "../i18n/language";
import { links, type ViewedKind } from "../routing/links";
import { navigate } from "../routing/location";
import { Button, LinkButton } from "../ui/Button";
import { Labelled } from "../ui/Form";
import { Card, Page, Row } from "../ui/Page";
import { ErrorNote } from "../ui/States";
import styles from "./drafts.module.css";
import { messages } from "./messages";
import { freeName } from "./names";
import { forgetAnswers, resourcesQuery, saveDraft } from "./resources";

interface Props {
  kind: ViewedKind;
  /** All but its label. Undefined while the user has not chosen enough. */
  document: object | undefined;
  /** A title to start with. */
  label?: string;
  /** The controls for those choices. */
  children?: ReactNode;
}

/** A whole page, which makes the first draft and goes on to edit it. */
export function NewResourceForm({ kind, document, label: suggested = "", children }: Props) {
  const t = useMessages(messages);
  const { cancel } = useMessages(common);
  const [label, setLabel] = useState(suggested);
  const [typedName, setName] = useState<string>();
  const existing = useQuery(resourcesQuery(kind));
  const taken = existing.data?.map((each) => each.name) ?? [];
  const name = typedName ?? (label.trim() && freeName(label, taken));
  const create = useMutation({
    // With base 0, a resource that has taken the name meanwhile is not published over unawares.
    mutationFn: () =>
      saveDraft(
        { kind, name },
        { revision: 0, baseVersion: 0, document: { label: label.trim(), ...document } },
      ),
    onSuccess: () => navigate(links.edit(kind, name), { replace: true }),
    onSettled: forgetAnswers,
  });
  const isMalformed = !/^[\p{L}\p{N}_-]*$/u.test(name);
  const problem = taken.includes(name) ? t.nameTaken : isMalformed ? t.nameMalformed : undefined;
  return (
    <div className={styles.creating}>
      <Page title={t.newTitles[kind]}>
        <Card>
          <form
            className={styles.form}
            onSubmit={(event) => {
              event.preventDefault();
              create.mutate();
            }}
          >
            <Labelled label={t.title}>
              <input required autoFocus value={label} onChange={(event) => setLabel(event.target.value)} />
            </Labelled>
            <Labelled label={t.name} hint={t.nameHint} problem={problem}>
              <input
                required
                maxLength={255}
                value={name}
                onChange={(event) => setName(event.target.value)}
              />
            </Labelled>
            {children}
            <ErrorNote error={create.error ?? existing.error} />
            <Row className={styles.ending}>
              <LinkButton href={links.home}>{cancel}</LinkButton>
              <Button
                type="submit"
                variant="primary"
                busy={create.isPending}
                disabled={!document || !existing.data || problem !== undefined}
              >
                {t.create}
              </Button>
            </Row>
          </form>
        </Card>
      </Page>
    </div>
  );
}
