// Keeping a whole copy of the export that is being played, for worker.js to serve without a network.

/** Cache this export's files and drop older copies. `response` is the one that brought `contents`. */
export async function keepOffline({ contents, response }) {
  // Browsers have these only over HTTPS, or on the player's own machine.
  if (!navigator.serviceWorker) return;
  const folder = new URL(".", location);
  // Sites in different folders of one host share its caches.
  const prefix = `ladderdb ${folder.pathname} `;
  const name = prefix + contents.export;
  const contentsFile = new URL("ladderdb/contents.bin", folder);

  /** Some hosts have no page at a folder's address. Others redirect to it, and a worker may not serve what was redirected. */
  async function fetched(file) {
    const found = await fetch(new URL(file === "./" ? "index.html" : file, folder), { cache: "no-cache" });
    if (!found.ok) throw new Error(found.url);
    return new Response(found.body, found);
  }

  async function copy() {
    const cache = await caches.open(name);
    if (await cache.match(contentsFile)) return;
    await Promise.all(contents.files.map(async (file) => cache.put(new URL(file, folder), await fetched(file))));
    // The contents go in last, and the older copy out after them, so there is always a whole one.
    await cache.put(contentsFile, response.clone());
    const older = (await caches.keys()).filter((each) => each.startsWith(prefix) && each !== name);
    await Promise.all(older.map((each) => caches.delete(each)));
  }

  try {
    await Promise.all([navigator.serviceWorker.register(new URL("ladderdb-worker.js", folder)), navigator.locks.request(prefix, copy)]);
  } catch {
    // There may be no room, or the network has just gone. The game plays on, and tries again later.
  }
}
