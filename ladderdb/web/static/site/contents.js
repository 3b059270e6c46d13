// Reading the file in which ladderdb/_output/site_contents.py packs a site's puzzles and words.

import { Refusal } from "../panel.js";

async function fetched() {
  try {
    // A host may let browsers keep the file for long after the site was exported again.
    const response = await fetch(new URL("../contents.bin", import.meta.url), { cache: "no-cache" });
    return await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).json();
  } catch {
    throw new Refusal({ code: "unreachable" });
  }
}

/** Each normalized word, in ladderdb's order, to its `place` in that order, `spelling` and `rank`. */
function unpacked({ shared, endings, ranks, spellings }) {
  const words = new Map();
  const spelled = new Map(spellings);
  let word = "";
  for (const [place, ending] of endings.entries()) {
    word = [...word].slice(0, shared[place]).join("") + ending;
    words.set(word, { place, spelling: spelled.get(place) ?? word, rank: ranks[place] });
  }
  return words;
}

export async function contents() {
  const packed = await fetched();
  return { ...packed, words: unpacked(packed.words), clues: new Map(packed.clues) };
}
