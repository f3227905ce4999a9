// What the page exchanges with the server, and the elements of index.html that it uses.

export interface Header {
  fieldId: string;
  displayName: string;
  type: string;
}

export interface Report {
  name: string;
  label: string;
  criteriaFields: Header[];
}

export interface Criterion {
  fieldId: string;
  operator: string;
  values: (string | null)[];
}

export interface PageRequest {
  pageNumber: number;
  criteria: Criterion[];
  orderBy: { fieldId: string; descending: boolean }[];
}

export interface Page {
  headers: Header[];
  rows: unknown[][];
  totalRows: number;
  totalPages: number;
  meta: { servedBy: string; elapsedMs: number };
}

declare global {
  type PageElements = Record<"problem" | "sign-in" | "report" | "reports" | "title" | "criteria", HTMLElement> &
    Record<"grid" | "headings" | "rows" | "summary" | "pages", HTMLElement> &
    Record<"sign-out" | "previous" | "next" | "export" | "add-criterion", HTMLButtonElement> & {
      page: HTMLInputElement;
      criterion: HTMLTemplateElement;
      filters: HTMLFormElement;
      format: HTMLSelectElement;
    };

  interface JSON {
    parse(text: string, reviver: (key: string, value: unknown, context?: { source: string }) => unknown): Page;
    rawJSON(text: string): object;
  }
}
