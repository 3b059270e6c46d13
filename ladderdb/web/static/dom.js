// Building elements. A string child always becomes text, so no word can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The Content-Security-Policy refuses a style attribute, but not this.
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, ...children);
}

/** Replace an element's children. Lists are spread, and `false`, `null` and "" left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** For a button that its own click replaces: a double click must not press what comes in its place. */
export function once(onclick) {
  return (event) => event.detail > 1 || onclick();
}

export function form(attributes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { ...attributes, onsubmit }, children);
}

export function select(attributes, choices, chosen) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", attributes, choices.map(option));
}

export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

export function wordInput(attributes) {
  const unhelped = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false", translate: "no" };
  return h("input", { type: "text", dir: "auto", ...unhelped, ...attributes });
}

/** Hand some JSON to the browser, to save as a file. */
export function download(name, json) {
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A word inside a sentence, kept from turning the sentence round if it runs right to left. */
export function named(word) {
  return h("bdi", { class: "named", translate: "no" }, word);
}

/** A word as a small button. A browser that translates the page must leave words as they are. */
export function wordChip(word, onclick, attributes = {}) {
  return button(word, once(onclick), { class: "chip", dir: "auto", translate: "no", ...attributes });
}

/** Some words inside a sentence, with commas between them. */
export function allNamed(words) {
  return words.map((word, at) => [at > 0 && ", ", named(word)]);
}

/** "a", "a or b", "a, b or c". */
export function listed(texts, type = "conjunction") {
  return new Intl.ListFormat("en-GB", { type }).format(texts);
}

export function figure(number) {
  return number.toLocaleString("en");
}

export function counted(number, noun) {
  return `${figure(number)} ${noun}${Number(number) === 1 ? "" : "s"}`;
}
