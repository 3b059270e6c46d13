// The address is the page's state: this reads it, and shows the view and dictionary it names.

import { dictionaries, query } from "./api.js";
import { h, show } from "./dom.js";
import { explore } from "./explore.js";
import { notice, panel } from "./panel.js";
import { play } from "./play.js";
import { solve } from "./solve.js";

// A view takes a dictionary and `go`, and gives its `element` and an `update` for each address.
const VIEWS = new Map(Object.entries({ solve, play, explore }));

const main = document.querySelector("main");
const picker = document.querySelector("#dictionary");
const tabs = document.querySelectorAll("nav a");

let listed = [];
// Views are kept, with their last addresses, so that a game survives a look at another tab.
const opened = new Map();

function go(search) {
  if (`?${search}` !== location.search) history.pushState(null, "", `?${search}`);
  render();
}

function goTo(view, dict) {
  go(opened.get(`${view} ${dict}`)?.search ?? query({ view, dict }));
}

/** As queries choose: the one named, else `default`, else the built-in list. */
function chosenDictionary(asked) {
  const preferred = document.querySelector("meta[name=dictionary]").content;
  const names = asked ? [asked] : [preferred, "default", "english", listed[0].name];
  return names.map((name) => listed.find((each) => each.name === name)).find(Boolean);
}

function render() {
  const address = new URLSearchParams(location.search);
  const view = VIEWS.has(address.get("view")) ? address.get("view") : "solve";
  const dictionary = chosenDictionary(address.get("dict"));
  const dict = (dictionary ?? chosenDictionary()).name;
  picker.value = dictionary?.name;
  picker.onchange = () => goTo(view, picker.value);
  for (const tab of tabs) {
    tab.href = `?${query({ view: tab.dataset.view, dict })}`;
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
    if (tab.dataset.view === view) document.title = `${tab.textContent} · ladderdb`;
    tab.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      goTo(tab.dataset.view, dict);
    };
  }
  if (!dictionary) {
    show(main, notice("There is no such dictionary here", h("p", {}, "Choose one at the top of the page.")));
    return;
  }
  const key = `${view} ${dict}`;
  if (!opened.has(key)) {
    opened.set(key, VIEWS.get(view)(dictionary, (parameters) => go(query({ view, dict, ...parameters }))));
  }
  const current = opened.get(key);
  current.search = location.search.slice(1);
  if (main.firstChild !== current.element) show(main, current.element);
  current.update(address);
}

await panel(main)(async () => {
  listed = await dictionaries();
  if (listed.length) return null;
  return notice("No dictionaries yet", h("p", {}, "Make one with ", h("code", {}, "ladderdb load"), ", then reload."));
});
if (listed.length) {
  show(picker, listed.map(({ name }) => h("option", { value: name }, name))).hidden = false;
  addEventListener("popstate", render);
  render();
}
