// JSON values in the browser's local storage, which all tabs share.

// A browser may refuse storage, or have no room. Then a value lasts as long as the page.
const unsaved = new Map();
// The `text` that each key last held, and its `value`. Years of games are read at every move.
const parsed = new Map();
const watchers = new Set();

/** The value under a key, or null. It must not be changed in place. */
export function read(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    const text = localStorage.getItem(key);
    if (parsed.get(key)?.text !== text) parsed.set(key, { text, value: JSON.parse(text) });
    return parsed.get(key).value;
  } catch {
    return null;
  }
}

/** Gives whether the browser has kept it. */
export function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  announce();
  return !unsaved.has(key);
}

export function remove(key) {
  unsaved.delete(key);
  if (read(key) !== null) localStorage.removeItem(key);
  announce();
}

export function storedKeys() {
  try {
    return [...unsaved.keys(), ...Object.keys(localStorage)];
  } catch {
    return [...unsaved.keys()];
  }
}

/** Whether all that was written will outlast the page. */
export function isKept() {
  return unsaved.size === 0;
}

/** Call `watcher` soon after any value may have changed, in this tab or another. */
export function watch(watcher) {
  watchers.add(watcher);
}

// Bringing in a backup writes hundreds of values, and each watcher needs telling only once.
const due = new Set();

function announce() {
  for (const watcher of watchers) {
    due.add(watcher);
    queueMicrotask(() => due.delete(watcher) && watcher());
  }
}

addEventListener("storage", announce);
// A tab that was frozen, or kept for Back, has missed those events.
document.addEventListener("visibilitychange", announce);
