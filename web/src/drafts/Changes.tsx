import { useQuery } from "@tanstack/react-query";
import { useLanguage, useMessages } from "../i18n/language";
import { Badge, Loaded } from "../ui/States";
import { differencesBetween, type Difference } from "./differences";
import styles from "./drafts.module.css";
import { messages } from "./messages";
import { versionQuery, type ResourceId } from "./resources";
import { pathInWords, valueInWords } from "./wording";

const tones = { added: "good", removed: "danger", changed: "accent", moved: "neutral" } as const;

const isWholeItem = (path: string): boolean => /^[^.]*\]$/.test(path);

/** The documents, where they are at hand, give their parts' titles. */
export function ChangeList({
  differences,
  from,
  to,
}: {
  differences: Difference[];
  from?: object;
  to?: object;
}) {
  const t = useMessages(messages);
  const language = useLanguage();
  if (differences.length === 0) return <p className="muted">{t.noDifferences}</p>;
  return (
    <ul className={styles.differences} aria-label={t.changes} tabIndex={0}>
      {differences.map(({ path, change, from: before, to: after }, place) => (
        <li key={place}>
          <Badge tone={tones[change]}>{t.changeKinds[change]}</Badge>
          <div>
            <strong>
              {pathInWords(path, language, change === "removed" && isWholeItem(path) ? from : to)}
            </strong>
            <p>
              {change === "moved" && t.rearranged}
              {before !== undefined && <del>{valueInWords(before, language)}</del>}
              {before !== undefined && after !== undefined && " → "}
              {after !== undefined && <ins>{valueInWords(after, language)}</ins>}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** A document, or the number of a version. */
type Side = object | number;

function useSide(id: ResourceId, side: Side) {
  const isVersion = typeof side === "number";
  const query = useQuery({ ...versionQuery(id, isVersion ? side : 0), enabled: isVersion });
  return isVersion ? query : { data: side, error: null, refetch: query.refetch };
}

export function Changes({ id, from, to }: { id: ResourceId; from: Side; to: Side }) {
  const [earlier, later] = [useSide(id, from), useSide(id, to)];
  return (
    <Loaded<object> query={earlier}>
      {(before) => (
        <Loaded<object> query={later}>
          {(after) => <ChangeList differences={differencesBetween(before, after)} from={before} to={after} />}
        </Loaded>
      )}
    </Loaded>
  );
}
