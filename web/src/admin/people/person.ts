import { queryOptions } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { listOf } from "../../drafts/documents";

export type User = Schemas["User"];

export const usersQuery = queryOptions({
  queryKey: ["users"],
  queryFn: async ({ signal }) => (await api("get", "/users", { signal })).users,
});

/** What policies and grants read of someone, as a form holds it. */
export interface Traits {
  groups: string[];
  unit: string[];
  attributes: [name: string, values: string[]][];
}

export const traitsOf = (person?: Schemas["Person"]): Traits => ({
  groups: listOf(person?.groups),
  unit: listOf(person?.unit),
  attributes: Object.entries(person?.attributes ?? {}).map(([name, values]) => [name, listOf(values)]),
});

/** As a request has them. An attribute that is listed twice gets the values of both. */
export function traitsBody({ groups, unit, attributes }: Traits) {
  const merged = new Map<string, string[]>();
  for (const [name, values] of attributes) {
    merged.set(name.trim(), [...(merged.get(name.trim()) ?? []), ...values]);
  }
  return { groups, unit, attributes: Object.fromEntries(merged) };
}

/** Only the keys that differ, so that an edit undoes nothing that another admin has done to the rest. */
export function changesBetween<T extends object>(before: T, after: T): Partial<T> {
  const differs = ([key, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[key as keyof T]);
  return Object.fromEntries(Object.entries(after).filter(differs)) as Partial<T>;
}

export const attributesText = (person: Schemas["Person"]): string =>
  traitsOf(person)
    .attributes.map(([name, values]) => `${name}: ${values.join(", ")}`)
    .join("; ");
