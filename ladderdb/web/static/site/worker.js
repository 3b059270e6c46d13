// The service worker of an exported site. It asks the network first, and answers from the copy that
// offline.js keeps only when the network fails. It stands beside index.html, since a worker cannot
// serve what is above its own folder.

// A connection this slow is as good as none. The page asks again later.
const PATIENCE_MS = 4000;
// A page's files are asked for in several rounds. Once the host has been too slow, the rest do not wait.
const RESPITE_MS = 10_000;
let slowAt = -Infinity;

/** The site's own file at this address, or null: the folder may hold other pages, and other sites. */
function ownFile(address) {
  const { origin, pathname } = new URL(address);
  const { scope } = self.registration;
  if (!`${origin}${pathname}`.startsWith(scope)) return null;
  const name = `${origin}${pathname}`.slice(scope.length) || "index.html";
  return /^(index\.html|ladderdb\/([^/]+\.\w+|scripts-.+))$/.test(name) ? scope + (name === "index.html" ? "" : name) : null;
}

async function answer(request, file) {
  const kept = await caches.match(file, { ignoreVary: true }).catch(() => null);
  // These never change: their folder is named by their hash.
  if (kept && file.includes("/ladderdb/scripts-")) return kept;
  if (!kept) return fetch(request, { cache: "no-cache" });
  if (performance.now() - slowAt < RESPITE_MS) return kept;
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, null));
  const response = await Promise.race([whole(request).catch(() => kept), tooLate]);
  if (!response) slowAt = performance.now();
  return response && response.status < 500 ? response : kept;
}

/** The response, once all of it has come: a host can also hang halfway. */
async function whole(request) {
  const response = await fetch(request, { cache: "no-cache" });
  await response.clone().arrayBuffer();
  return response;
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const file = event.request.method === "GET" && ownFile(event.request.url);
  if (file) event.respondWith(answer(event.request, file));
});
