"use strict";

const element = (id) => document.getElementById(id);
const round = JSON.parse(element("round").textContent);
const { documents, questions, words } = round;

const isReview = questions.some(({ name }) => round.columns.includes(name + words.given));

// What the coder has entered, by document and column, as the cells of the sheet to be saved.
let work = { cells: {}, position: 0 };
// The question that the keys answer, and the digits typed so far of a longer key.
let active = null;
let typed = "";
let showsText = false;

// ---- Keeping the work

function load() {
  try {
    work = JSON.parse(localStorage.getItem(round.key)) ?? work;
  } catch {
    warnUnkept();
  }
}

function keep() {
  try {
    localStorage.setItem(round.key, JSON.stringify(work));
  } catch {
    warnUnkept();
  }
}

function warnUnkept() {
  tell("This browser will not keep your work. Save the sheet before you close the page.");
}

function tell(message) {
  element("alert").textContent = message;
  element("alert").hidden = !message;
}

function cell(column, position = work.position) {
  return work.cells[`${position} ${column}`] ?? documents[position].cells[column] ?? "";
}

function enter(column, value) {
  work.cells[`${work.position} ${column}`] = value;
  keep();
  showAnswers();
}

function asked(position = work.position) {
  return questions.filter(({ name }) => !documents[position].known.includes(name));
}

function isCoded(position) {
  const needed = asked(position).filter(({ is_needed }) => is_needed);
  return needed[isReview ? "some" : "every"](({ name }) => cell(name, position));
}

// ---- Saving the sheet

function csvCell(value) {
  const text = String(value);
  const isFormula =
    new RegExp(`^(?:${words.formula})`).test(text) && !new RegExp(`^(?:${words.number})$`).test(text);
  return `"${(isFormula ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function save() {
  const columns = [...round.columns, words.note];
  // The study can then tell which documents were coded before a class joined the codebook.
  const listing = questions.filter(({ options }) => options.length);
  const offers = listing.map(({ options }) => JSON.stringify(options.map(({ name }) => name)));
  const header = [...columns, ...listing.map(({ name }) => name + words.offered)];
  const rows = documents.map((_, position) => [...columns.map((column) => cell(column, position)), ...offers]);
  const lines = [header, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const link = document.createElement("a");
  // Excel takes a file for UTF-8 only if it starts with a byte-order mark.
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  link.download = round.savedName;
  link.click();
  tell(`Saved as ${round.savedName}, among your downloads.`);
}

// ---- Showing a document

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (mark) => mark.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

async function showDocument() {
  const position = work.position;
  const { text, html } = await unpack(documents[position].view);
  if (position !== work.position) return;
  const showsPage = Boolean(html) && !showsText;
  const paragraphs = showsPage ? [] : text.split(/\n\s*\n/).filter((each) => each.trim());
  element("text").replaceChildren();
  for (const each of paragraphs) element("text").append(make("p", { dir: "auto" }, each));
  element("text").hidden = showsPage;
  element("text").scrollTop = 0;
  // A new frame, so that the browser's own Back button does not step through the documents.
  const frame = Object.assign(element("page").cloneNode(), { hidden: !showsPage, srcdoc: showsPage ? html : "" });
  frame.addEventListener("load", () => enterFrame(frame));
  element("page").replaceWith(frame);
  element("toggle").hidden = !html;
  element("toggle").replaceChildren(make("kbd", {}, "t"), showsPage ? " Show as text" : " Show as page");
  element("reader").dataset.position = position;
}

function enterFrame({ contentDocument: page, contentWindow: view }) {
  if (!page) return;
  page.addEventListener("keydown", onKey);
  page.addEventListener("click", (event) => {
    if (event.target.closest("button, input")) event.preventDefault();
  });
  // Without its style sheets, a page can start with screens of menus.
  const top = (page.querySelector("main") ?? page.querySelector("h1"))?.getBoundingClientRect().top;
  if (top > view.innerHeight) view.scrollBy(0, top);
}

function scrollDocument(screens) {
  const frame = element("page");
  const scrolled = frame.hidden ? element("text") : frame.contentWindow;
  scrolled.scrollBy(0, screens * element("reader").clientHeight);
}

// ---- Asking the questions

function optionButton(question, option) {
  const about = make("span", {}, make("b", {}, option.name));
  if (option.description) about.append(make("small", { dir: "auto" }, option.description));
  const key = make("kbd", { dir: "ltr" }, option.key);
  return make("button", { dir: "auto", onclick: () => choose(question, option) }, key, about);
}

function answerField(question) {
  const field = make("input", { dir: "auto", className: question.form, autocomplete: "off" });
  field.setAttribute("aria-label", question.name);
  field.onfocus = () => activate(question);
  field.oninput = () => {
    const text = field.value.trim();
    const isNumber = question.form === "number";
    field.setCustomValidity(isNumber ? numberFault(text) : "");
    if (isNumber) enter(question.name, field.validity.valid ? text.replace(/[.,]/, words.decimal) : "");
    else enter(question.name, text);
  };
  return field;
}

// A browser's own number field drops a decimal comma without a word.
function numberFault(text) {
  if (/^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text)) {
    return `Write ${text.replace(/[.,]/, "")} for thousands, or ${text}0 for a fraction.`;
  }
  return /^(-?\d*[.,]?\d+)?$/.test(text) ? "" : "Write a number, such as 1200 or 3.5.";
}

function layoutOf(options) {
  if (options.some(({ name, description }) => description && name !== words.none)) return "";
  if (options.every(({ name }) => name.length <= 2)) return "scale";
  return options.length > 6 ? "compact" : "";
}

function build(question) {
  const hint = { several: " Pick all that apply", number: " A number" }[question.form] ?? "";
  const legend = make("legend", {}, make("bdi", {}, question.name), make("small", {}, hint));
  question.review = make("p", { className: "review" });
  question.buttons = question.options.map((option) => optionButton(question, option));
  question.field = question.options.length ? null : answerField(question);
  const className = `options ${layoutOf(question.options)}`;
  const answers = question.field ?? make("div", { className }, ...question.buttons);
  question.box = make("fieldset", {}, legend, question.review, answers);
  return question.box;
}

function picked(question) {
  const answer = cell(question.name);
  return question.form === "several" ? answer.split(words.separator) : [answer];
}

function choose(question, option) {
  const wasPicked = picked(question).includes(option.name);
  activate(question);
  if (question.form === "one" || (option.name === words.none && !wasPicked)) {
    enter(question.name, option.name);
    advance();
    return;
  }
  const kept = question.options.filter((each) =>
    each === option ? !wasPicked : each.name !== words.none && picked(question).includes(each.name),
  );
  enter(question.name, kept.map((each) => each.name).join(words.separator));
  question.buttons[question.options.indexOf(option)].scrollIntoView({ block: "nearest" });
}

function activate(question) {
  if (question === active) return;
  active = question;
  typed = "";
  if (question.field) question.field.focus();
  else document.activeElement.blur();
  question.box.scrollIntoView({ block: "nearest" });
  showAnswers();
}

function showProgress() {
  const coded = documents.filter((_, position) => isCoded(position)).length;
  Object.assign(element("progress"), { max: documents.length, value: isReview ? work.position : coded });
  element("count").textContent = `${coded} of ${documents.length} ${isReview ? "relabelled" : "coded"}`;
  element("skipped").hidden = isReview || coded === documents.length;
  const rest = documents.length - coded;
  element("verdict").textContent = rest
    ? `That was the last document. You ${isReview ? `left ${rest} as they were` : `skipped ${rest}`}.`
    : "Every document is coded.";
}

function showAnswers() {
  for (const question of questions) {
    question.box.classList.toggle("active", question === active);
    question.options.forEach((option, place) =>
      question.buttons[place].setAttribute("aria-pressed", picked(question).includes(option.name)),
    );
  }
  // Among many labels, those that are picked may have scrolled out of sight.
  const isLong = active.form === "several" && active.options.length > 12;
  element("picked").textContent = isLong ? picked(active).join(" · ") : "";
  const isBegun = isReview || asked().some(({ name, is_needed }) => is_needed && cell(name));
  element("next").replaceChildren(make("kbd", {}, isBegun ? "Enter" : "→"), isBegun ? " Next" : " Skip");
  element("next").onclick = isBegun ? advance : () => go(work.position + 1);
  showProgress();
}

function showQuestion(question) {
  const { cells } = documents[work.position];
  const guess = cells[question.name + words.predicted];
  question.box.hidden = !asked().includes(question);
  const given = make("b", { dir: "auto" }, cells[question.name + words.given] || "nothing");
  const parts = guess
    ? ["Given: ", given, ". The model: ", make("b", { dir: "auto" }, guess), ". Next keeps what was given."]
    : ["To be settled. The coders gave: ", given, "."];
  question.review.hidden = guess === undefined;
  question.review.replaceChildren(...parts);
  if (!question.field) return;
  question.field.value = cell(question.name);
  question.field.setCustomValidity("");
}

// ---- Moving about

function go(position) {
  work.position = Math.max(0, Math.min(position, documents.length));
  keep();
  show();
}

function show() {
  const isOver = work.position === documents.length;
  element("work").hidden = isOver;
  element("end").hidden = !isOver;
  showProgress();
  if (isOver) return;
  element("place").textContent = `Document ${work.position + 1} of ${documents.length}`;
  element("back").disabled = work.position === 0;
  element("note").value = cell(words.note);
  element("panel").scrollTop = 0;
  questions.forEach(showQuestion);
  active = null;
  activate(asked()[0]);
  showDocument();
}

// Gives up the active question for the next, or else the document.
function advance() {
  if (active.field && !active.field.reportValidity()) return;
  const later = asked().slice(asked().indexOf(active) + 1);
  const next = later.find(({ name, is_needed }) => is_needed || !cell(name));
  if (next) activate(next);
  else go(work.position + 1);
}

function clear() {
  for (const { name, is_needed } of asked()) if (is_needed) enter(name, "");
  show();
}

function toggleView() {
  showsText = !showsText;
  showDocument();
}

// ---- The keyboard

// The keys go by their place where the keyboard types another script, or digits need Shift.
function keyOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const place = /^(?:Digit|Key)(.)$/.exec(event.code);
  return key.length === 1 && !/[a-z0-9]/.test(key) && place ? place[1].toLowerCase() : key;
}

function typeKey(key) {
  const begun = (start) => active.options.some((option) => option.key.startsWith(start));
  typed = [typed + key, key].find(begun) ?? "";
  const option = active.options.find((each) => each.key === typed);
  if (option) {
    typed = "";
    choose(active, option);
  }
}

function actionOf(event, key) {
  const field = event.target.closest?.("#panel input, #panel textarea");
  if (key === "Enter" && event.target.closest?.("#work button, #end button, #save")) return null;
  if (work.position === documents.length) return { ArrowLeft: () => go(work.position - 1), Enter: save }[key];
  if (field === element("note")) {
    const leave = () => (active.field ? active.field.focus() : field.blur());
    return key === "Escape" || (key === "Enter" && !event.shiftKey) ? leave : null;
  }
  const actions = {
    Enter: advance,
    Escape: () => field?.blur(),
    PageDown: () => scrollDocument(0.8),
    PageUp: () => scrollDocument(-0.8),
    ArrowDown: () => scrollDocument(0.1),
    ArrowUp: () => scrollDocument(-0.1),
  };
  // In a field, the keys that edit are its own, as long as it has anything to edit.
  if (!field?.value) Object.assign(actions, { ArrowLeft: () => go(work.position - 1), ArrowRight: () => go(work.position + 1) });
  if (!field || field.className === "number") Object.assign(actions, { n: () => element("note").focus(), t: toggleView });
  if (!field) Object.assign(actions, { Backspace: clear, Delete: clear });
  return actions[key] ?? (!field && /^[a-z0-9]$/.test(key) ? () => typeKey(key) : null);
}

function onKey(event) {
  if (event.isComposing || event.altKey) return;
  const key = keyOf(event);
  const action = event.ctrlKey || event.metaKey ? key === "s" && save : actionOf(event, key);
  if (!action) return;
  event.preventDefault();
  // A key that is held down may scroll or page, but must not code one document after another.
  if (!event.repeat || /^(Arrow|Page)/.test(key)) action();
}

// ---- Starting

const clicks = {
  save,
  finish: save,
  clear,
  toggle: toggleView,
  back: () => go(work.position - 1),
  return: () => go(work.position - 1),
  skipped: () => go(documents.findIndex((_, position) => !isCoded(position))),
};
for (const [id, action] of Object.entries(clicks)) element(id).onclick = action;
element("note").oninput = (event) => enter(words.note, event.target.value);
element("questions").append(...questions.map(build));
document.addEventListener("keydown", onKey);
// After a click, Enter is to mean Next, and not that button again.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest("button")) event.preventDefault();
});
// The same page may be open in another tab.
window.addEventListener("storage", (event) => {
  if (event.key !== round.key) return;
  load();
  show();
});
load();
show();
