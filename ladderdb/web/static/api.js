// Calling the server. Addresses are relative, so the page also works under a path prefix.

/** An error body: `code`, `message`, and whatever else the server sent. */
export class Refusal extends Error {
  constructor(body) {
    super(body.message);
    Object.assign(this, body);
  }
}

/** A list repeats its name, and what is empty is left out. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().filter((value) => value || value === 0).map((value) => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}

// A count of ladders can be past 2^53, where a Number would round it.
function exactly(key, value, context) {
  const rounded = key === "count" && value > Number.MAX_SAFE_INTEGER;
  return rounded && context?.source ? BigInt(context.source) : value;
}

async function get(path) {
  let body;
  try {
    body = JSON.parse(await (await fetch(`api/v1/dictionaries${path}`)).text(), exactly);
  } catch {
    throw new Refusal({ code: "unreachable", message: "The server did not answer. Is it running?" });
  }
  if (body.error) throw new Refusal(body.error);
  return body;
}

export async function dictionaries() {
  return (await get("")).dictionaries;
}

export function ask(dictionary, route, parameters = {}) {
  return get(`/${encodeURIComponent(dictionary.name)}/${route}?${query(parameters)}`);
}
