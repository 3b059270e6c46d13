// The address is the page's state, so that any of it can be shared, reloaded or gone back to.

/** A query string. A list gives its name once for each item, and empty values are left out. */
export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().filter((value) => value || value === 0).map((value) => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}

/**
 * Call `render` with each address that the page comes to, by a link, by Back, or by the function
 * that this gives. With `replace`, that function leaves nothing to go back to.
 */
export function navigation(render) {
  const arrive = () => render(new URLSearchParams(location.search));

  function go(search, { replace = false } = {}) {
    const address = search ? `?${search}` : location.pathname;
    if (replace || search === location.search.slice(1)) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
    arrive();
  }

  addEventListener("popstate", arrive);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='?']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    scrollTo(0, 0);
    go(link.search.slice(1));
  });
  return { go, start: arrive };
}
