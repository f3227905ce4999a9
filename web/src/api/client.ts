import { createStore } from "../app/store";
import { parseExactly } from "../values/json";
import type { paths } from "./schema";
import type { Schemas } from "./types";

type Method = "get" | "post" | "put" | "patch" | "delete";
type PathWith<M extends Method> = {
  [P in keyof paths]: paths[P] extends Record<M, { responses: unknown }> ? P : never;
}[keyof paths];
type JsonOf<T> = T extends { content: { "application/json": infer Body } } ? Body : undefined;

type Options<Operation> = Operation extends { parameters: infer Parameters; requestBody?: infer Body }
  ? Pick<Parameters, ("path" | "query") & keyof Parameters> & {
      body?: JsonOf<NonNullable<Body>>;
      signal?: AbortSignal;
      headers?: Record<string, string>;
    }
  : never;
type OptionsArgument<Operation> =
  object extends Options<Operation> ? [Options<Operation>?] : [Options<Operation>];

export type Answer<M extends Method, P extends PathWith<M>> = paths[P][M] extends { responses: infer All }
  ? JsonOf<All[(200 | 201 | 204) & keyof All]>
  : never;

/** `unreachable` is the one code that is not the server's. */
export class ApiError extends Error {
  constructor(
    readonly code: Schemas["ErrorCode"] | "unreachable",
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

/** What stands in for the session: an embed token, or the user whom an admin is viewing as. */
export const credentials = createStore<{ token?: string; viewAs?: string }>({});

export function credentialHeaders(): Record<string, string> {
  const { token, viewAs } = credentials.get();
  return {
    ...(token && { Authorization: `Bearer ${token}` }),
    ...(viewAs && { "Reckoner-View-As": encodeURIComponent(viewAs) }),
  };
}

type Parameters = Record<string, string | number | boolean | undefined>;

/** Relative to the page, which is in `/ui/`, so that it holds under any `basePath`. */
export function apiUrl(route: string, path: Parameters = {}, query: Parameters = {}): string {
  const filled = route.replace(/\{(\w+)\}/g, (_, key: string) => encodeURIComponent(String(path[key])));
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return `..${filled}${search.size > 0 ? `?${search}` : ""}`;
}

export function errorOf(status: number, body: string): ApiError {
  try {
    const { error } = JSON.parse(body) as Schemas["Error"];
    return new ApiError(error.code, error.message, status);
  } catch {
    // A proxy has answered in the server's place.
    return new ApiError("unreachable", `HTTP ${status}`, status);
  }
}

/** The answer as it arrives, for files. Throws an ApiError for any status but success. */
export async function send<M extends Method, P extends PathWith<M>>(
  method: M,
  route: P,
  ...[options]: OptionsArgument<paths[P][M]>
): Promise<Response> {
  const { path, query, body, signal, headers } = (options ?? {}) as {
    path?: Parameters;
    query?: Parameters;
    body?: unknown;
    signal?: AbortSignal;
    headers?: Record<string, string>;
  };
  const response = await fetch(apiUrl(route, path, query), {
    method: method.toUpperCase(),
    headers: { "Content-Type": "application/json", ...credentialHeaders(), ...headers },
    body: body === undefined ? undefined : JSON.stringify(body),
    signal,
  }).catch((cause: Error) => {
    throw signal?.aborted ? cause : new ApiError("unreachable", cause.message);
  });
  if (!response.ok) throw errorOf(response.status, await response.text());
  return response;
}

/** Only a `json` or `list` value can hold a number that a double cannot, and looking for one is slow. */
const parseAnswer = (text: string): unknown =>
  /"type":"(json|list)"/.test(text) ? parseExactly(text) : JSON.parse(text);

/** One request to the public API. The route, its parameters, the body and the answer are all type-checked. */
export async function api<M extends Method, P extends PathWith<M>>(
  method: M,
  route: P,
  ...options: OptionsArgument<paths[P][M]>
): Promise<Answer<M, P>> {
  const text = await (await send(method, route, ...options)).text();
  return (text === "" ? undefined : parseAnswer(text)) as Answer<M, P>;
}
