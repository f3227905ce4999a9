import { useQuery } from "@tanstack/react-query";
import { grantsQuery, idOf, type GrantedResource } from "../grants/binding";

const labelsIn = (listing: (GrantedResource & { label: string | null })[]) =>
  new Map(listing.map((resource) => [idOf(resource), resource.label]));

/** A resource's label, or its name if it has none or is gone. */
export function useLabels(): (kind: GrantedResource["kind"], name: string) => string {
  const labels = useQuery({ ...grantsQuery, select: labelsIn }).data;
  return (kind, name) => labels?.get(idOf({ kind, name })) ?? name;
}
