import { send } from "../api/client";
import type { Model, Query } from "../api/types";
import { ExportMenu } from "../export/ExportMenu";

interface QueryExportProps {
  model: Model;
  name: string;
  query: Query;
  iconOnly?: boolean;
}

export function QueryExport({ model, name, query, iconOnly }: QueryExportProps) {
  if (!model.mayExport) return null;
  return (
    <ExportMenu
      name={`${model.label} - ${name}`}
      iconOnly={iconOnly}
      request={(format, signal) => send("post", "/query/export", { query: { format }, body: query, signal })}
    />
  );
}
