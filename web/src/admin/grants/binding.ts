import { queryOptions } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { readAccess, type Access } from "./access";

export type GrantedResource = Schemas["GrantedResource"];
type Listed = Schemas["ResourceGrants"];

export const grantsQuery = queryOptions({
  queryKey: ["grants"],
  queryFn: async ({ signal }) => (await api("get", "/grants", { signal })).resources,
});

export interface Guarded extends Pick<Listed, "kind" | "name" | "unsettled"> {
  label: string;
  own: Access;
  hasAccess: boolean;
  reads: Guarded[];
}

export const idOf = ({ kind, name }: GrantedResource): string => `${kind} ${name}`;

export function linked(listing: Listed[]): Guarded[] {
  const all = listing.map(({ kind, name, label, access, unsettled }): Guarded => {
    const own = readAccess(access);
    return { kind, name, label: label ?? name, unsettled, own, hasAccess: access !== null, reads: [] };
  });
  const byId = new Map(all.map((resource) => [idOf(resource), resource]));
  for (const [place, { reads }] of listing.entries()) {
    all[place]!.reads = reads.flatMap((read) => byId.get(idOf(read)) ?? []);
  }
  return all;
}

/** It and all that it rests on, each once. Their `export`, `rows` and `columns` bind together. */
export const withSources = (resource: Guarded): Guarded[] => [
  ...new Set([resource, ...resource.reads.flatMap(withSources)]),
];

/** Those whose `view` a user needs. A resource's own replaces those of what it reads. */
export const viewDeciders = (resource: Guarded): Guarded[] =>
  resource.own.view ? [resource] : [...new Set(resource.reads.flatMap(viewDeciders))];

/** Whether some of its data comes to it past no `export`, so that `exportByDefault` binds it. */
export const leavesExportToDefault = (resource: Guarded): boolean =>
  !resource.own.export && (resource.kind === "dataset" || resource.reads.some(leavesExportToDefault));

/** The reports and models whose rules keep this dataset closed to direct use, until it has any of its own. */
export const closersOf = (dataset: Guarded, all: Guarded[]): Guarded[] =>
  dataset.kind !== "dataset" || dataset.hasAccess
    ? []
    : all.filter((reader) => reader.hasAccess && reader.reads.includes(dataset));
