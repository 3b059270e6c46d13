// Calling the server. Addresses are relative, so the page also works under a path prefix.

import { query } from "./address.js";
import { Refusal } from "./panel.js";

// A connection that hangs must end in an offer to try again.
const PATIENCE_MS = 60_000;

// A count of ladders can be past 2^53, where a Number would round it.
function exactly(key, value, context) {
  const rounded = key === "count" && value > Number.MAX_SAFE_INTEGER;
  return rounded && context?.source ? BigInt(context.source) : value;
}

async function get(path) {
  let response, body;
  try {
    response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
    body = JSON.parse(await response.text(), exactly);
  } catch {
    throw new Refusal({ code: "unreachable" });
  }
  // A proxy in front of the server may fail in JSON of its own.
  if (!response.ok) throw new Refusal(body?.error?.code ? body.error : { code: "unreachable" });
  return body;
}

export async function dictionaries() {
  return (await get("api/v1/dictionaries")).dictionaries;
}

export function ask(dictionary, route, parameters = {}) {
  return get(`api/v1/dictionaries/${encodeURIComponent(dictionary.name)}/${route}?${query(parameters)}`);
}

/** The game's texts in the dictionary's language, or in English. */
export function wordingFor(dictionary) {
  return get(`static/wording.json?${query({ language: dictionary.language })}`);
}
