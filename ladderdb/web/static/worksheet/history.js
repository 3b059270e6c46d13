// A value with a history, kept in the browser's storage so that it outlasts a reload and tabs share it.
//
// What is stored is the value `now`, and two stacks of steps: the `past`, and the `future` that has been
// undone. A step says `what` was done, and has the `patch` that crosses it, as in RFC 7386.

import { read, write } from "../storage.js";

const MOST_STEPS = 500;
// A fifth of what browsers give a site, since games and other dictionaries' drafts need room too.
const MOST_CHARACTERS = 1_000_000;

const isObject = (value) => value instanceof Object && !Array.isArray(value);
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : null);

/** The patch that turns one object into another. In it, null stands for a key that goes. */
function patchBetween(from, to) {
  const changes = Object.keys({ ...from, ...to }).flatMap((key) => {
    const [before, after] = [own(from, key), own(to, key)];
    if (!isObject(before) || !isObject(after)) return JSON.stringify(before) === JSON.stringify(after) ? [] : [[key, after]];
    const patch = patchBetween(before, after);
    return Object.keys(patch).length ? [[key, patch]] : [];
  });
  return Object.fromEntries(changes);
}

function patched(value, patch) {
  const changes = Object.entries(patch).map(([key, each]) => [key, isObject(each) ? patched(own(value, key) ?? {}, each) : each]);
  return Object.fromEntries([...new Map([...Object.entries(value), ...changes])].filter(([, each]) => each !== null));
}

const isSame = (one, other) => Object.keys(patchBetween(one, other)).length === 0;

/** The history after crossing the top step of one stack, which then tops the other. */
function crossed(history, from, to) {
  const { what, patch } = history[from].at(-1);
  const now = patched(history.now, patch);
  return { now, [from]: history[from].slice(0, -1), [to]: [...history[to], { what, patch: patchBetween(now, history.now) }] };
}

function stepped(history, now, what, run) {
  if (isSame(history.now, now)) return history;
  return { now, past: [...history.past, { what, run, patch: patchBetween(now, history.now) }], future: [] };
}

/** What was undone is never discarded. It goes back into the past, and the undoing follows it as one step. */
function withoutFuture(history) {
  let redone = history;
  while (redone.future.length) redone = crossed(redone, "future", "past");
  return stepped(redone, history.now, "an earlier Undo");
}

/** The history under `key`. Until there is one, the value is `empty`. */
export function storedHistory(key, empty) {
  const fresh = { now: empty, past: [], future: [] };
  const load = () => read(key) ?? fresh;

  /** Save it, less as many of the oldest steps as there is no room for. Gives whether it is kept. */
  function save(history) {
    for (let steps = Math.min(history.past.length, MOST_STEPS); steps > 0; steps = Math.floor(steps * 0.8)) {
      const shorter = { ...history, past: history.past.slice(-steps) };
      if (JSON.stringify(shorter).length <= MOST_CHARACTERS && write(key, shorter)) return true;
    }
    return write(key, { ...history, past: history.past.slice(-MOST_STEPS) });
  }

  function cross(from, to) {
    if (load()[from].length) write(key, crossed(load(), from, to));
  }

  return {
    now: () => load().now,
    /** What Undo, or Redo, would cross, if anything. */
    undoable: () => load().past.at(-1)?.what,
    redoable: () => load().future.at(-1)?.what,
    undo: () => cross("past", "future"),
    redo: () => cross("future", "past"),

    /** Make a step to a new value. It takes the place of the last step if that is of the same `run`. */
    record(value, what, run) {
      let history = load();
      if (isSame(history.now, value)) return true;
      if (history.future.length) history = withoutFuture(history);
      else if (run && history.past.at(-1)?.run === run) history = { ...crossed(history, "past", "future"), future: [] };
      return save(stepped(history, value, what, run));
    },
  };
}
