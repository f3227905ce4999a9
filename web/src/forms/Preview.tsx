import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { SearchX, Wrench } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { api, ApiError } from "../api/client";
import type { Page, QueryAnswer } from "../api/types";
import { datasetsQuery } from "../code/datasets";
import { textOf } from "../drafts/documents";
import { DataGrid } from "../grid/DataGrid";
import { useLanguage, useMessages } from "../i18n/language";
import { useUrlState } from "../routing/location";
import { Select } from "../ui/Form";
import { Row } from "../ui/Page";
import { EmptyState, Loaded } from "../ui/States";
import type { Showing } from "../values/format";
import { formatNumber } from "../values/numbers";
import { isDated } from "../values/types";
import { type FormKind, type Keys } from "./document/nodes";
import { dimensionsOf, named } from "./document/scope";
import styles from "./FormPage.module.css";
import { messages } from "./messages";
import { useScope } from "./useScope";

interface Props {
  kind: FormKind;
  name: string;
  document: Keys;
  /** If the document is a published one. */
  version?: number;
  /** The document's problems, if they are known. */
  problems?: ReactNode;
}

const mostRows = 100;

/** The route answers as the resource's kind does. Each answer is kept with its request. */
function usePreview<Answer, Request extends Keys>(
  { kind, name, document, version }: Props,
  request: Request,
) {
  const body = { ...(version ? { version } : { document }), request };
  return useQuery({
    queryKey: ["preview", kind, name, body],
    queryFn: async ({ signal }) => {
      const answer: unknown = await api("post", "/resources/{kind}/{name}/preview", {
        path: { kind, name },
        body,
        signal,
      });
      return { ...(answer as Answer), request };
    },
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

type Shown = Pick<Page, "headers" | "rows"> & { showing?: Showing[]; count: string };

interface FrameProps {
  query: { error: Error | null; isPlaceholderData: boolean; refetch: () => unknown };
  shown: Shown | undefined;
  problems: ReactNode;
  children?: ReactNode;
}

function Rows({ query: { error, refetch }, shown, problems }: FrameProps) {
  const t = useMessages(messages);
  if (error instanceof ApiError && error.code === "invalid_request") {
    return (
      <EmptyState icon={Wrench} title={t.noPreview} hint={problems ? undefined : error.message}>
        {problems}
      </EmptyState>
    );
  }
  return (
    <Loaded query={{ data: shown, error, refetch }}>
      {({ headers, rows, showing }) =>
        rows.length === 0 ? (
          <EmptyState icon={SearchX} title={t.noRows} />
        ) : (
          <DataGrid label={t.views.preview} headers={headers} rows={rows} showing={showing} />
        )
      }
    </Loaded>
  );
}

function Frame(props: FrameProps) {
  const {
    query: { error, isPlaceholderData },
    shown,
    children,
  } = props;
  return (
    <>
      <Row className={styles.toolbar}>
        <span role="status" className="muted">
          {!error && shown?.count}
        </span>
        {children}
      </Row>
      <div className={styles.rows} aria-busy={isPlaceholderData}>
        <Rows {...props} />
      </div>
    </>
  );
}

function ReportPreview(props: Props) {
  const t = useMessages(messages);
  const language = useLanguage();
  const query = usePreview<Page, Keys>(props, { maxItemCount: mostRows });
  const page = query.data;
  const total =
    page && page.totalRows > page.rows.length ? formatNumber(page.totalRows, language) : undefined;
  return (
    <Frame
      query={query}
      problems={props.problems}
      shown={page && { ...page, count: t.rowCount(page.rows.length, total) }}
    />
  );
}

function ModelPreview(props: Props) {
  const t = useMessages(messages);
  const { scope } = useScope(props.document, useQuery(datasetsQuery).data ?? []);
  const dimensions = dimensionsOf(props.document, scope);
  const [by, setBy] = useUrlState<string | null>("by", null);
  const time = named(dimensions, textOf(props.document.time));
  const chosen = by === "" ? undefined : (named(dimensions, by ?? "") ?? time ?? dimensions[0]);
  const isTime = chosen && (chosen === time || (chosen.type && isDated(chosen.type)));
  const request = {
    dimensions: chosen ? [{ name: chosen.name, grain: isTime ? ("month" as const) : undefined }] : [],
    measures: scope.measures.map(({ name }) => name),
    limit: mostRows + 1,
  };
  const query = usePreview<QueryAnswer, typeof request>(props, request);
  const answer = query.data;
  const shown = useMemo(
    () =>
      answer && {
        headers: answer.headers,
        rows: answer.rows.slice(0, mostRows),
        showing: answer.headers.map((_, place) => answer.request.dimensions[place] ?? { isMeasure: true }),
        count: answer.rows.length > mostRows ? t.firstGroups(mostRows) : "",
      },
    [answer, t],
  );
  const options = dimensions.map(({ name, label }) => ({ value: name, label: t.by(label) }));
  return (
    <Frame query={query} problems={props.problems} shown={shown}>
      <Select
        aria-label={t.groupBy}
        value={chosen?.name ?? ""}
        options={[{ value: "", label: t.noGroups }, ...options]}
        onChange={setBy}
      />
    </Frame>
  );
}

export const Preview = (props: Props) =>
  props.kind === "report" ? <ReportPreview {...props} /> : <ModelPreview {...props} />;
