// The game's texts in the player's language, from ladderdb/_data/wording.

/**
 * Gives `t`, where `t("steps", { count: 2 })` is "2 steps". With an element among the values, the
 * result is a list of texts and elements. Nothing is ever read as markup.
 */
export function translator({ language, locale, direction, game: entries }) {
  const plurals = new Intl.PluralRules(locale);
  const numbers = new Intl.NumberFormat(locale);
  const written = (value) => (typeof value === "number" ? numbers.format(value) : value);

  function t(key, values = {}) {
    const entry = entries[key];
    const text = typeof entry === "string" ? entry : (entry[plurals.select(values.count)] ?? entry.other);
    // Splitting on a group leaves the placeholders' names at the odd places.
    const parts = text.split(/\{([^{}]*)\}/).map((part, at) => (at % 2 ? written(values[part]) : part));
    return parts.every((part) => typeof part === "string") ? parts.join("") : parts;
  }

  // Making a format is slow, and an archive has thousands of dates.
  const dateFormats = new Map();

  /** "14 March 2027", or with other `parts`, other parts of the date. */
  t.date = (date, parts = { dateStyle: "long" }) => {
    const key = JSON.stringify(parts);
    if (!dateFormats.has(key)) dateFormats.set(key, new Intl.DateTimeFormat(locale, { ...parts, timeZone: "UTC" }));
    return dateFormats.get(key).format(new Date(date));
  };
  t.number = written;
  t.list = (values, type = "conjunction") => new Intl.ListFormat(locale, { type }).format(values.map(written));
  t.attributes = { lang: language, dir: direction };
  return t;
}
