import { send } from "../api/client";
import type { Model, Query } from "../api/types";
import { ExportMenu } from "../export/ExportMenu";

export function QueryExport({ model, name, query }: { model: Model; name: string; query: Query }) {
  if (!model.mayExport) return null;
  return (
    <ExportMenu
      name={`${model.label} - ${name}`}
      request={(format, signal) => send("post", "/query/export", { query: { format }, body: query, signal })}
    />
  );
}
