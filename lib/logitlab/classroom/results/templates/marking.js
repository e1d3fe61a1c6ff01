// The marking page. Each entry is stored under a key of its own as it is typed, so that neither a
// reload nor a second tab loses one. An entry is an Entry of returns.py, whose
// `known` lists what its cell has held before, which is all that it may replace in the sheet.

const folder = document.querySelector("header").dataset.folder;
const merged = JSON.parse(document.querySelector("header").dataset.merged);
const share = document.querySelector("select");
const inputs = [...document.querySelectorAll("input")];
const entries = new Map();

const rowOf = (input) => input.closest(".row");
const keyOf = (input) =>
  JSON.stringify([folder, rowOf(input).dataset.student, input.dataset.column]);
const isMark = (input) => input.classList.contains("mark");
const warning = (input) => rowOf(input).querySelector(".again");
const shown = () => inputs.filter((input) => isMark(input) && !rowOf(input).hidden);
const isDone = (mark) => mark.value.trim() && mark.validity.valid && warning(mark).hidden;
const number = (text) => Number(text.replace(",", "."));

function storage(method, ...details) {
  try {
    return localStorage[method](...details);
  } catch {
    document.getElementById("trouble").hidden = false;
    return null;
  }
}

const marker = storage("getItem", "logitlab marker") ?? Math.random().toString(36).slice(2);
storage("setItem", "logitlab marker", marker);

function store(input, entry) {
  entries.set(input, entry);
  storage("setItem", keyOf(input), JSON.stringify(entry));
}

function record(input) {
  const { student, version } = rowOf(input).dataset;
  const before = entries.get(input);
  const known = new Set([...(before?.known ?? []), input.defaultValue]);
  if (before?.exported) known.add(before.value);
  const value = input.value.trim();
  const { column } = input.dataset;
  const time = Math.max(Date.now(), (before?.time ?? 0) + 1);
  store(input, { student, column, value, known: [...known], version, marker, time });
  if (isMark(input)) warning(input).hidden = true;
}

function restore(input) {
  const entry = JSON.parse(storage("getItem", keyOf(input)));
  if (!entry) return;
  // Once an entry has been merged, the sheet speaks for it.
  if (merged[`${entry.marker} ${entry.column} ${entry.student}`] >= entry.time) {
    entries.delete(input);
    input.value = input.defaultValue;
    return;
  }
  entries.set(input, entry);
  input.value = entry.value;
  if (isMark(input)) warning(input).hidden = entry.version === rowOf(input).dataset.version;
}

function refresh() {
  const [part, parts] = share.value.split("/").map(Number);
  for (const mark of inputs.filter(isMark)) {
    rowOf(mark).hidden = rowOf(mark).dataset.lot % parts !== part;
    const text = mark.value.trim();
    const valid = !text || (/^(\d+[.,]?\d*|[.,]\d+)$/.test(text) && number(text) <= Number(mark.dataset.most));
    mark.setCustomValidity(valid ? "" : `Give a number from 0 to ${mark.dataset.most}.`);
  }
  for (const group of document.querySelectorAll("section")) {
    group.hidden = !group.querySelector(".row:not([hidden])");
  }
  const due = shown().filter((mark) => !mark.closest(".blank"));
  const unsent = [...entries.values()].some((entry) => !entry.exported);
  const state = unsent ? ", not yet exported" : entries.size ? ", exported but not merged" : "";
  const count = `${due.filter(isDone).length} of ${due.length} marked`;
  document.querySelector("output").value = count + state;
}

function offerComments() {
  for (const list of document.querySelectorAll("datalist")) {
    const used = inputs.filter((input) => input.list === list).map((input) => input.value.trim());
    list.replaceChildren(...[...new Set(used)].filter(Boolean).map((text) => new Option(text, text)));
  }
}

function copyToTheRest(row) {
  const [mark, remark] = row.querySelectorAll("input");
  if (!mark.value.trim() || !mark.reportValidity()) return;
  for (const other of row.closest(".group").querySelectorAll(".row:not([hidden])")) {
    const [theirMark, theirRemark] = other.querySelectorAll("input");
    if (theirMark.value.trim()) continue;
    theirMark.value = mark.value;
    record(theirMark);
    if (remark.value && !theirRemark.value) {
      theirRemark.value = remark.value;
      record(theirRemark);
    }
  }
  refresh();
}

function goOn(mark) {
  const all = shown();
  const at = all.indexOf(mark);
  const onward = [...all.slice(at + 1), ...all.slice(0, at)];
  const next = onward.find((other) => !isDone(other) && !(other.closest(".blank") && !other.value));
  (next ?? document.getElementById("export")).focus({ preventScroll: true });
  next?.select();
  next?.closest(".group").scrollIntoView();
  next?.scrollIntoView({ block: "nearest" });
}

function exportMarks() {
  const wrong = inputs.find((input) => !input.validity.valid);
  if (wrong) {
    share.value = rowOf(wrong).hidden ? "0/1" : share.value;
    refresh();
    wrong.reportValidity();
    return;
  }
  const list = [...entries.values()].map(({ exported: _, ...entry }) => entry);
  const file = new Blob([JSON.stringify({ folder, entries: list }, null, 1)]);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `marks-${new Date().toISOString().replace(/\D/g, "")}.json`;
  link.click();
  for (const [input, entry] of entries) store(input, { ...entry, exported: true });
  refresh();
}

document.addEventListener("input", ({ target }) => {
  if (target === share) storage("setItem", `${folder} share`, share.value);
  else record(target);
  refresh();
});
document.addEventListener("change", offerComments);
document.getElementById("export").addEventListener("click", exportMarks);
for (const button of document.querySelectorAll(".same")) {
  const first = () => button.parentNode.querySelector(".row:not([hidden])");
  button.addEventListener("click", () => copyToTheRest(first()));
}
document.addEventListener("keydown", (event) => {
  const row = rowOf(event.target);
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    exportMarks();
  } else if (event.key === "Enter" && row && !event.isComposing) {
    event.preventDefault();
    const mark = row.querySelector(".mark");
    if (!mark.reportValidity()) return;
    if (!warning(mark).hidden) record(mark);
    if (event.shiftKey) copyToTheRest(row);
    refresh();
    goOn(mark);
  }
});

function load() {
  inputs.forEach(restore);
  refresh();
  offerComments();
}

share.value = storage("getItem", `${folder} share`) ?? "0/1";
window.addEventListener("storage", load);
load();
