// This reads the address, and shows the view and dictionary that it names.

import { navigation, query } from "./address.js";
import { dictionaries } from "./api.js";
import { h, show } from "./dom.js";
import { explore } from "./explore.js";
import { notice, panel } from "./panel.js";
import { play } from "./play.js";
import { lastChoice } from "./progress.js";
import { solve } from "./solve.js";
import { worksheet } from "./worksheet/view.js";

// A view takes a dictionary, `go`, and the page's `dictionaries` and `drawFrame`. It gives its
// `element`, an `update` for each address, and `carried`, the parameters to take along to another
// dictionary. One that is not in English also has a `translator`.
const VIEWS = new Map(Object.entries({ solve, play, explore, worksheet }));

const main = document.querySelector("main");
const picker = document.querySelector("#dictionary");
const tabs = document.querySelectorAll("nav a");
const footer = document.querySelector("footer a");
const { go, start } = navigation(render);

// The frame's texts as index.html has them, by their entries in the wording.
const english = Object.fromEntries([...tabs].map((tab) => [tab.dataset.view, tab.textContent]));
Object.assign(english, { views: tabs[0].parentElement.ariaLabel, dictionary: picker.ariaLabel, api_link: footer.textContent });

let listed = [];
// The view that is shown, if any.
let current;
// Views are kept, with their last addresses, so that what was typed survives a look at another tab.
const opened = new Map();

/** The one named, else the one last played, else as queries choose: `default`, or the built-in list. */
function chosenDictionary(asked, lastPlayed) {
  const preferred = document.querySelector("meta[name=dictionary]").content;
  const names = asked ? [asked] : [lastPlayed, preferred, "default", "english", listed[0].name];
  return names.map((name) => listed.find((each) => each.name === name)).find(Boolean);
}

function open(view, dictionary) {
  const key = `${view} ${dictionary.name}`;
  const goInView = (parameters, how) => go(query({ view, dict: dictionary.name, ...parameters }), how);
  if (!opened.has(key)) opened.set(key, VIEWS.get(view)(dictionary, goInView, { dictionaries: listed, drawFrame }));
  return Object.assign(opened.get(key), { search: location.search });
}

/** Put all that stands around the view into that view's language. */
function drawFrame() {
  const t = current?.translator?.() ?? ((key) => english[key]);
  Object.assign(document.documentElement, t.attributes ?? { lang: "en", dir: "ltr" });
  for (const tab of tabs) tab.textContent = t(tab.dataset.view);
  [tabs[0].parentElement.ariaLabel, picker.ariaLabel, footer.textContent] = ["views", "dictionary", "api_link"].map((key) => t(key));
  document.title = `${document.querySelector("nav [aria-current]").textContent} · ladderdb`;
}

function render(address) {
  if (!listed.length) return;
  const view = VIEWS.has(address.get("view")) ? address.get("view") : "solve";
  const dictionary = chosenDictionary(address.get("dict"), view === "play" && lastChoice.get().dict);
  const dict = (dictionary ?? chosenDictionary()).name;
  current = dictionary && open(view, dictionary);
  picker.value = dictionary?.name;
  picker.onchange = () => go(query({ ...(current?.carried() ?? Object.fromEntries(address)), view, dict: picker.value }));
  for (const tab of tabs) {
    tab.href = opened.get(`${tab.dataset.view} ${dict}`)?.search || `?${query({ view: tab.dataset.view, dict })}`;
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
  drawFrame();
  if (!current) {
    show(main, notice("There is no such dictionary here", h("p", {}, "Choose one at the top of the page.")));
    return;
  }
  if (main.firstChild !== current.element) show(main, current.element);
  current.update(address);
}

async function list() {
  listed = await dictionaries();
  show(picker, listed.map(({ name }) => h("option", { value: name }, name))).hidden = !listed.length;
  const cure = h("p", {}, "Make one with ", h("code", {}, "ladderdb load"), ", then reload.");
  return !listed.length && notice("No dictionaries yet", cure);
}

panel(main).fill(list, { shown: start });
