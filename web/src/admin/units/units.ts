import { queryOptions } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Option } from "../../ui/Form";

export type Unit = Schemas["Unit"];

export const unitsQuery = queryOptions({
  queryKey: ["units"],
  queryFn: ({ signal }) => api("get", "/units", { signal }),
});

export const unitOptions = (units: Unit[]): Option<string>[] =>
  units.map(({ id, label }) => ({ value: id, label: label && label !== id ? `${label} (${id})` : id }));
