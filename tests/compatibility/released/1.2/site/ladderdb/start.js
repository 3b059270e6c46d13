// Starts an exported site. It fetches the contents, and then the scripts that those name, so that one
// export's scripts never meet another's contents. A browser may keep this file from an older export,
// so it must stay small, and what it asks of the contents must not change.

/** The newest export's `contents`, and the `response` that brought them. */
export async function newest() {
  // A host may let browsers keep the file for long after the site was exported again.
  const response = await fetch(new URL("contents.bin", import.meta.url), { cache: "no-cache" });
  const unpacked = response.clone().body.pipeThrough(new DecompressionStream("gzip"));
  return { contents: await new Response(unpacked).json(), response };
}

document.querySelector(".unstarted").remove();
let found, scripts;
try {
  found = await newest();
  scripts = await import(`./${found.contents.scripts}/site/main.js`);
} catch {
  document.querySelector(".unloaded").hidden = false;
}
scripts?.run(found, newest);
