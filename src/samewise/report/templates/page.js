"use strict";

const ROWS_ON_A_PAGE = 50;
const MOST_HIGHLIGHTED = 20000;
const FACETS = ["verdict", "caveat", "label", "difficulty", "source"];
const ORDERS = {
  given: (a, b) => a.number - b.number,
  surest: (a, b) => b.confidence - a.confidence,
  doubtful: (a, b) => a.confidence - b.confidence,
  split: (a, b) => b.clusters - a.clusters,
};
const KEYWORDS =
  "and as assert async await break class continue def del elif else except False finally for from global if import " +
  "in is lambda None nonlocal not or pass raise return True try while with yield";
// Every closing quote is optional, so that a string left open never makes the search start over.
const TOKEN = new RegExp(
  String.raw`(?<comment>#.*)|(?<string>(?<long>"""|''')[^]*?(?:\k<long>|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)` +
    String.raw`|\b(?<keyword>${KEYWORDS.replaceAll(" ", "|")})\b|\b(?<number>\d[\w.]*)`,
  "g",
);
const PATCH_LINE = /^(?<comment>(?:--- a\/|\+\+\+ b\/|@@ ).*)|^(?<added>\+.*)|^(?<removed>-.*)/gm;
const CONTROLS = ["search", ...FACETS, "order"];

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function highlight(root) {
  for (const code of root.querySelectorAll("code")) {
    const text = code.textContent;
    if (text.length > MOST_HIGHLIGHTED) continue;
    let done = 0;
    code.replaceChildren();
    for (const token of text.matchAll(code.className === "patch" ? PATCH_LINE : TOKEN)) {
      const kind = Object.keys(token.groups).find((name) => token.groups[name]);
      code.append(text.slice(done, token.index), element("span", kind, token[0]));
      done = token.index + token[0].length;
    }
    code.append(text.slice(done));
  }
}

function copyButton(pre) {
  const button = element("button", "copy", "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(pre.textContent + (pre.querySelector("code") ? "\n" : ""));
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(pre);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  return button;
}

function enliven(root) {
  highlight(root);
  for (const pre of root.querySelectorAll("pre[data-copy]")) {
    const frame = element("div", "copyable");
    pre.replaceWith(frame);
    frame.append(pre, copyButton(pre));
  }
}

async function unpack(pack) {
  const text = atob(pack.textContent);
  const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).text()).split("\0");
}

async function details(place) {
  const size = Number(byId("list").dataset.packSize);
  return (await unpack(document.querySelectorAll("script.pack")[Math.floor(place / size)]))[place % size];
}

function listRow(problem, opened) {
  const summary = element(
    "summary",
    "",
    element("span", `badge ${problem.verdict}`, problem.verdict),
    element("span", "name", problem.name),
    element("span", "about quiet", problem.about),
    element("span", "split quiet", `${problem.clusters} cluster${problem.clusters === 1 ? "" : "s"}`),
    element("span", "", problem.shown),
    element("span", problem.label && `badge ${problem.label}`, problem.label),
  );
  const row = element("details", "", summary);
  const fill = async () => {
    // This is the output of problem.html, which has escaped all that it shows.
    row.insertAdjacentHTML("beforeend", await details(problem.place));
    enliven(row);
  };
  row.dataset.number = problem.number;
  row.open = opened.includes(row.dataset.number);
  row.addEventListener("toggle", fill, { once: true });
  return row;
}

function startList(problems) {
  let matching = [];
  let first = 0;
  const openRows = () => [...byId("list").children].filter((row) => row.open);

  function writeAddress() {
    const state = new URLSearchParams();
    for (const id of CONTROLS) if (byId(id).value && byId(id).selectedIndex !== 0) state.set(id, byId(id).value);
    if (first) state.set("page", first / ROWS_ON_A_PAGE + 1);
    for (const row of openRows()) state.append("open", row.dataset.number);
    if (location.hash.slice(1) !== `${state}`) history.replaceState(null, "", `#${state}`);
  }

  function readAddress() {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const id of CONTROLS) {
      byId(id).value = state.get(id) ?? "";
      if (byId(id).selectedIndex < 0) byId(id).selectedIndex = 0;
    }
    filter();
    const opened = state.getAll("open");
    const place = matching.findIndex((problem) => opened.includes(`${problem.number}`));
    const page = place < 0 ? parseInt(state.get("page")) - 1 || 0 : Math.floor(place / ROWS_ON_A_PAGE);
    showFrom(page >= 0 && page * ROWS_ON_A_PAGE < matching.length ? page * ROWS_ON_A_PAGE : 0, opened);
    if (state.size) (openRows()[0] ?? byId("problems")).scrollIntoView();
  }

  function showFrom(start, opened = []) {
    first = start;
    const shown = matching.slice(first, first + ROWS_ON_A_PAGE);
    const [from, to, all] = [first + 1, first + shown.length, matching.length].map((n) => n.toLocaleString("en"));
    byId("list").replaceChildren(...shown.map((problem) => listRow(problem, opened)));
    byId("count").textContent = shown.length ? `${from} to ${to} of ${all}` : "No problem matches.";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + ROWS_ON_A_PAGE >= matching.length;
    writeAddress();
  }

  function filter() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const chosen = FACETS.map((facet) => [facet, byId(facet).value]).filter(([, value]) => value);
    matching = problems
      .filter((problem) => chosen.every(([facet, value]) => problem[facet] === value))
      .filter((problem) => words.every((word) => problem.text.includes(word)))
      .sort(ORDERS[byId("order").value]);
  }

  problems.forEach((problem, place) => {
    Object.assign(problem, { place, text: `${problem.name} ${problem.about}`.toLowerCase() });
  });
  problems.sort(ORDERS.given);
  for (const facet of FACETS) {
    const values = new Set(problems.map((problem) => problem[facet]));
    for (const value of [...values].filter(Boolean).sort()) byId(facet).add(new Option(value, value));
    byId(facet).hidden = values.size < 2;
  }
  byId("filters").addEventListener("input", () => {
    filter();
    showFrom(0);
  });
  byId("list").addEventListener("toggle", writeAddress, { capture: true });
  byId("jump")?.addEventListener("click", (event) => {
    event.preventDefault();
    byId("problems").scrollIntoView();
  });
  addEventListener("hashchange", readAddress);
  byId("previous").addEventListener("click", () => showFrom(first - ROWS_ON_A_PAGE));
  byId("next").addEventListener("click", () => showFrom(first + ROWS_ON_A_PAGE));
  readAddress();
}

enliven(document);
if (byId("index")) unpack(byId("index")).then(([index]) => startList(JSON.parse(index)));
