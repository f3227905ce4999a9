// Everything that comes from the server reaches the page as text, never as markup.

const operators = {
  eq: "is",
  ne: "is not",
  between: "is between",
  lt: "<",
  lte: "≤",
  gt: ">",
  gte: "≥",
  contains: "contains",
  startsWith: "starts with",
  isNull: "is null",
  isNotNull: "is not null",
};
const textOperators = ["contains", "startsWith"];
const valueCounts = { between: 2, isNull: 0, isNotNull: 0 };
const valueHints = {
  boolean: "true or false",
  date: "2025-01-31",
  time: "15:00",
  timestamp: "2025-01-31 15:00",
  timestamptz: "2025-01-31 15:00",
};
const numericTypes = ["integer", "decimal", "double"];

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en");

let reports = [];
let report;
/** The request behind the rows on screen. */
let shown;
let loading = new AbortController();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

/** Wraps an event handler, so that a failure is shown. */
const reporting = (handler) => async (event) => {
  try {
    showProblem("");
    await handler(event);
  } catch (error) {
    if (error.name !== "AbortError") showProblem(error.message);
  }
};

/** GETs the path, or POSTs the body to it. */
async function send(path, body, signal) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`../${path}`, { signal, ...(body && post) });
  if (response.ok) return response;
  if (response.status === 401) {
    byId("sign-in").hidden = false;
    byId("report").hidden = byId("reports").hidden = byId("sign-out").hidden = true;
    throw new DOMException("not signed in", "AbortError");
  }
  const answer = await response.json().catch(() => null);
  throw new Error(answer?.error?.message ?? `The server answered ${response.status}.`);
}

/** Long numbers inside a json value keep their digits. */
function parseExactly(text) {
  return JSON.parse(text, (_, value, context) =>
    typeof value === "number" && context?.source?.length > 15 && context.source !== String(value)
      ? JSON.rawJSON(context.source)
      : value,
  );
}

const reportPath = () => `reports/${encodeURIComponent(report.name)}`;
const alignment = (header) => (numericTypes.includes(header.type) ? "number" : "");

function heading(header) {
  const order = shown.orderBy.find((key) => key.fieldId === header.fieldId);
  const orderBy = order?.descending ? [] : [{ fieldId: header.fieldId, descending: Boolean(order) }];
  const button = element("button", { onclick: reporting(() => load({ orderBy, pageNumber: 1 })) }, header.displayName);
  const ariaSort = order ? (order.descending ? "descending" : "ascending") : "none";
  return element("th", { scope: "col", className: alignment(header), ariaSort }, button);
}

function cell(value, header) {
  const className = `${alignment(header)} ${value === null ? "null" : ""}`;
  return element("td", { className }, typeof value === "string" ? value : JSON.stringify(value));
}

function showPage({ headers, rows, totalRows, totalPages, meta }) {
  const focused = [...byId("headings").children].findIndex((th) => th.contains(document.activeElement));
  byId("headings").replaceChildren(...headers.map(heading));
  byId("headings").children[focused]?.firstChild.focus();
  byId("rows").replaceChildren(
    ...rows.map((row) => element("tr", {}, ...row.map((value, i) => cell(value, headers[i])))),
  );
  byId("grid").scrollTop = 0;
  byId("summary").textContent =
    `${grouped(totalRows)} ${totalRows === 1 ? "row" : "rows"} · ` +
    `served by ${meta.servedBy} in ${meta.elapsedMs.toFixed(2)} ms`;
  Object.assign(byId("page"), { value: shown.pageNumber, max: Math.max(totalPages, 1) });
  byId("pages").textContent = `of ${grouped(Math.max(totalPages, 1))}`;
  byId("previous").disabled = shown.pageNumber <= 1;
  byId("next").disabled = shown.pageNumber >= totalPages;
}

async function load(changes) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const request = { ...shown, ...changes };
  byId("grid").ariaBusy = "true";
  try {
    const page = parseExactly(await (await send(reportPath(), request, signal)).text());
    shown = request;
    showPage(page);
  } finally {
    if (!signal.aborted) byId("grid").ariaBusy = "false";
  }
}

function addCriterion() {
  const row = byId("criterion").content.firstElementChild.cloneNode(true);
  const [field, operator, ...inputs] = row.querySelectorAll("select, input");
  field.append(...report.criteriaFields.map((each) => new Option(each.displayName, each.fieldId)));
  operator.onchange = () => inputs.forEach((input, i) => (input.hidden = i >= (valueCounts[operator.value] ?? 1)));
  field.onchange = () => {
    const { type } = report.criteriaFields[field.selectedIndex];
    const names = Object.keys(operators).filter((name) => type === "string" || !textOperators.includes(name));
    operator.replaceChildren(...names.map((name) => new Option(operators[name], name)));
    inputs.forEach((input) => (input.placeholder = valueHints[type] ?? ""));
    operator.onchange();
  };
  field.onchange();
  row.querySelector("button").onclick = () => {
    row.remove();
    byId("filters").requestSubmit();
  };
  byId("criteria").append(row);
  field.focus();
}

function criterionOf(row) {
  const operator = row.querySelector(".operator").value;
  const values = [...row.querySelectorAll("input:not([hidden])")].map(({ value }) =>
    operator === "between" && value === "" ? null : value,
  );
  return { fieldId: row.querySelector(".field").value, operator, values };
}

async function exportReport() {
  const format = byId("format").value;
  const download = `${report.name}.${format}`;
  Object.assign(byId("export"), { disabled: true, textContent: "Exporting…" });
  try {
    const response = await send(`${reportPath()}/export?format=${format}`, shown);
    const file = await response.blob().catch(() => {
      throw new Error("The export broke off, so nothing was saved. The server's log has the cause.");
    });
    const href = URL.createObjectURL(file);
    element("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    Object.assign(byId("export"), { disabled: false, textContent: "Export" });
  }
}

const linkTo = (each) => `#${encodeURIComponent(each.name)}`;

async function openReport() {
  report = reports.find((each) => linkTo(each) === location.hash) ?? reports[0];
  if (!report) throw new Error("This project has no reports yet.");
  byId("reports").replaceChildren(
    ...reports.map((each) =>
      element("a", { href: linkTo(each), ariaCurrent: each === report ? "page" : null }, each.label || each.name),
    ),
  );
  document.title = byId("title").textContent = report.label || report.name;
  for (const id of ["criteria", "headings", "rows", "summary"]) byId(id).replaceChildren();
  byId("filters").hidden = report.criteriaFields.length === 0;
  byId("report").hidden = false;
  shown = { pageNumber: 1, criteria: [], orderBy: [] };
  await load({});
}

byId("add-criterion").onclick = addCriterion;
byId("filters").onsubmit = reporting((event) => {
  event.preventDefault();
  return load({ criteria: [...byId("criteria").children].map(criterionOf), pageNumber: 1 });
});
byId("previous").onclick = reporting(() => load({ pageNumber: shown.pageNumber - 1 }));
byId("next").onclick = reporting(() => load({ pageNumber: shown.pageNumber + 1 }));
byId("page").onchange = reporting(
  ({ target }) => target.reportValidity() && load({ pageNumber: target.valueAsNumber || 1 }),
);
byId("export").onclick = reporting(exportReport);
byId("sign-out").onclick = reporting(async () => {
  await send("signout", {});
  location.reload();
});
window.onhashchange = reporting(openReport);

await reporting(async () => {
  ({ reports } = await (await send("reports")).json());
  byId("sign-out").hidden = false;
  await openReport();
})();
