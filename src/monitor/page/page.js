// Asks the server once a second, and keeps the lists and the chosen query up to date.
import { drawPlan } from "./diagram.js";
import { bytes, count, duration, element, setText } from "./format.js";

const REFRESH_MILLIS = 1000;
const byId = (id) => document.getElementById(id);

class Refusal extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

// The token goes in a header, never in a cookie, which the browser would also send for other sites.
async function call(path, method = "GET") {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${path}`, { method, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return method === "GET" ? response.json() : null;
}

function showFigures(list, figures) {
  Object.entries(figures).forEach(([name, value], index) => {
    const pair = list.children[index] ?? list.appendChild(element("div", "", element("dt"), element("dd")));
    setText(pair.firstChild, name);
    setText(pair.lastChild, String(value));
  });
}

/** Rows stay in place between refreshes, so that a click or the focus is not lost. */
function showRows(body, items, keyOf, makeRow, updateRow) {
  const old = new Map([...body.children].map((row) => [row.dataset.key, row]));
  const keys = items.map((item) => String(keyOf(item)));
  const wanted = new Set(keys);
  for (const [key, row] of old) if (!wanted.has(key)) row.remove();
  items.forEach((item, index) => {
    const row = old.get(keys[index]) ?? makeRow(item);
    row.dataset.key = keys[index];
    if (body.children[index] !== row) body.insertBefore(row, body.children[index] ?? null);
    updateRow(row, item);
  });
}

const cell = (className, ...content) => element("td", className, ...content);
const chosenNumber = () => Number(location.hash.match(/^#query=(\d+)$/)?.[1]);

function queryRow(query, ...cells) {
  const link = element("a", "", query.number);
  link.href = `#query=${query.number}`;
  const row = element("tr", "query", cell("", link), cell("code", query.text), ...cells);
  row.onclick = () => (location.hash = link.hash);
  return row;
}

function runningRow(query) {
  const button = element("button", "cancel", "Cancel");
  button.onclick = async () => {
    button.disabled = true;
    await call(`queries/${query.number}/cancel`, "POST").catch(() => (button.disabled = false));
    refresh();
  };
  return queryRow(query, cell("", element("progress")), cell("figure"), cell("figure"), cell("action", button));
}

function finishedRow(query) {
  return queryRow(
    query,
    cell(query.state, query.state),
    cell("figure", duration(query.elapsed_us)),
    cell("figure", bytes(query.peak_bytes)),
    cell(query.spilled_bytes ? "figure spilled" : "figure", bytes(query.spilled_bytes)),
  );
}

function sessionRow(session) {
  const client = session.client.match(/spark\/\S+/)?.[0] ?? session.client;
  const row = element("tr", "", cell("code", session.label), cell("", session.user), cell("", client));
  row.append(cell("figure"), cell("figure"), cell("figure"));
  row.title = `Opened ${new Date(session.opened_ms).toLocaleString()} by ${session.client}`;
  return row;
}

let earlierStatus = null;

function showStatus(status, chosen) {
  const running = status.queries.filter((query) => query.state === "running");
  const since = earlierStatus?.uptime_ms < status.uptime_ms ? earlierStatus : { cpu_us: 0, uptime_ms: -1 };
  const cores = (status.cpu_us - since.cpu_us) / (status.uptime_ms - since.uptime_ms) / 1000;
  earlierStatus = status;
  showFigures(byId("figures"), {
    Running: running.length,
    Succeeded: count(status.succeeded),
    Failed: count(status.failed),
    Cancelled: count(status.cancelled),
    Sessions: status.session_count,
    "Cores busy": `${cores.toFixed(1)} of ${status.threads}`,
    Memory: `${status.memory_used_bytes ? bytes(status.memory_used_bytes) : 0} of ${bytes(status.memory_limit_bytes)}`,
    Spilled: bytes(status.spilled_bytes),
    Up: duration(status.uptime_ms * 1000),
  });

  const numberOf = (query) => query.number;
  const markChosen = (row, query) => row.classList.toggle("chosen", query.number === chosen);
  showRows(byId("running"), running, numberOf, runningRow, (row, query) => {
    markChosen(row, query);
    if (query.tasks) row.querySelector("progress").value = query.tasks_done / query.tasks;
    setText(row.cells[3], duration(query.elapsed_us));
    setText(row.cells[4], bytes(query.used_bytes));
  });
  const finished = status.queries.filter((query) => query.state !== "running");
  showRows(byId("finished"), finished, numberOf, finishedRow, markChosen);
  const sessions = status.sessions.toSorted((left, right) => left.opened_ms - right.opened_ms);
  showRows(byId("sessions"), sessions, (session) => session.label + session.user, sessionRow, (row, session) => {
    setText(row.cells[3], count(session.operations));
    setText(row.cells[4], bytes(session.held_bytes));
    setText(row.cells[5], session.running ? "busy" : duration(session.idle_ms * 1000));
  });
}

function showOperator(text) {
  byId("operator").hidden = !text || (text === byId("operator").textContent && !byId("operator").hidden);
  setText(byId("operator"), text);
}

let shown = { shape: null, diagrams: [] };

function showQuery(query) {
  setText(byId("query-title"), `Query ${query.number}`);
  setText(byId("query-state"), query.state);
  byId("query-state").className = query.state;
  showFigures(byId("query-figures"), {
    Started: new Date(query.started_ms).toLocaleTimeString(),
    Time: duration(query.elapsed_us),
    "In operators": duration(query.operator_us),
    Memory: bytes(query.peak_bytes),
    Spill: bytes(query.spilled_bytes),
    Session: query.session,
    User: query.user || "–",
  });
  setText(byId("query-text"), query.text);
  setText(byId("query-error"), query.error);
  byId("query-error").hidden = !query.error;

  const shape = JSON.stringify([query.number, query.plans.map((plan) => plan.map((node) => [node.kind, node.details]))]);
  if (shape !== shown.shape) {
    const diagrams = query.plans.map((plan) => drawPlan(plan, showOperator));
    const heading = (index) => (diagrams.length > 1 ? [element("h3", "", `Plan ${index + 1}`)] : []);
    byId("plans").replaceChildren(...diagrams.flatMap((diagram, index) => [...heading(index), diagram.element]));
    showOperator("");
    shown = { shape, diagrams };
  }
  shown.diagrams.forEach((diagram, index) => diagram.update(query.plans[index]));
}

let timer = 0;
let turn = 0;

async function refresh() {
  clearTimeout(timer);
  const own = ++turn;
  let problem = "";
  try {
    const status = await call("status");
    const chosen = chosenNumber() || status.queries[0]?.number;
    const query = chosen && (await call(`queries/${chosen}`).catch((error) => {
      if (error.status !== 404) throw error;
      if (chosenNumber()) problem = `Query ${chosen} is no longer kept.`;
    }));
    if (own !== turn) return;
    byId("sign-in").hidden = true;
    document.querySelector("main").hidden = false;
    byId("query").hidden = !query;
    showStatus(status, chosen);
    if (query) showQuery(query);
  } catch (error) {
    if (own !== turn) return;
    problem = error instanceof Refusal ? error.message : "The server does not answer.";
    if (error.status === 401) {
      problem = sessionStorage.getItem("token") ? "That is not this server's token." : "";
      byId("sign-in").hidden = false;
      document.querySelector("main").hidden = true;
    }
  }
  setText(byId("notice"), problem);
  byId("notice").hidden = !problem;
  if (byId("sign-in").hidden && !document.hidden) timer = setTimeout(refresh, REFRESH_MILLIS);
}

/** A link may bring the token after the #, which is never sent to a server. It leaves the address at once. */
function start() {
  const token = location.hash.match(/^#token=(.+)$/)?.[1];
  if (token) {
    sessionStorage.setItem("token", decodeURIComponent(token));
    history.replaceState(null, "", location.pathname);
  }
  refresh();
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value.trim());
  refresh();
};
addEventListener("hashchange", start);
document.addEventListener("visibilitychange", refresh);
start();
