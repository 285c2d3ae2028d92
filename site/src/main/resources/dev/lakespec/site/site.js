// The theme, the list of entities, and search.
"use strict";

const site = {
  /** An element. Strings among the children become text, never markup. */
  element(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  },

  /** The address of an object's page, following one of its columns if one is given. */
  address(object, column) {
    return document.documentElement.dataset.root + object.page + (column ? site.hash(object, column) : "");
  },

  hash(object, column) {
    return "#" + new URLSearchParams(column ? { object: object.name, column: column.name } : { object: object.name });
  },

  /** The object that this page describes. Undefined on the other pages. */
  current: LAKE.find((object) => location.pathname.endsWith("/" + object.page)),
};

(() => {
  const MOST_RESULTS = 100;
  const MOST_UNFOLDED = 60;
  const { element } = site;

  /**
   * Calls `use` with the local storage. A browser may deny storage to a page that was opened from
   * disk.
   */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // Without storage, the chosen theme applies only to this page.
    }
  }

  withStorage((storage) => (document.documentElement.dataset.theme = storage.getItem("lakespec-theme") ?? ""));

  function switchTheme() {
    const data = document.documentElement.dataset;
    const dark = data.theme ? data.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    data.theme = dark ? "light" : "dark";
    withStorage((storage) => storage.setItem("lakespec-theme", data.theme));
  }

  function layers() {
    return [...Map.groupBy(LAKE, (object) => object.layer)].map(([layer, objects]) =>
      element(
        "details",
        { open: LAKE.length <= MOST_UNFOLDED || objects.includes(site.current) },
        element("summary", {}, layer),
        ...objects.map((object) =>
          element(
            "a",
            { href: site.address(object), ariaCurrent: object === site.current ? "page" : null },
            object.name.replace(layer + ".", ""),
          ),
        ),
      ),
    );
  }

  /**
   * The results that contain every word of the query. Matches in names rank before matches in
   * comments, and entities before columns.
   */
  function search(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (text) => words.every((word) => text.toLowerCase().includes(word));
    const ranks = [[], [], [], [], []];
    for (const object of LAKE) {
      if (has(object.name + " " + object.comment)) {
        const exact = ("." + object.name).endsWith("." + words.join(" "));
        ranks[exact ? 0 : has(object.name) ? 1 : 3].push({ object });
        continue;
      }
      for (const column of object.columns) {
        const name = object.name + "." + column.name;
        if (has(name + " " + (column.comment ?? ""))) ranks[has(name) ? 2 : 4].push({ object, column });
      }
    }
    const found = ranks.flat();
    const links = found.slice(0, MOST_RESULTS).map(({ object, column }) =>
      element(
        "a",
        { href: site.address(object, column) },
        column ? column.name : object.name,
        element("small", {}, column ? object.name : object.comment),
      ),
    );
    const rest = found.length - links.length;
    return [...links, element("p", { className: "note" }, rest ? `and ${rest} more` : found.length ? "" : "Nothing matches.")];
  }

  document.addEventListener("DOMContentLoaded", () => {
    const input = document.getElementById("search");
    const results = document.getElementById("results");
    const show = () => results.replaceChildren(...(input.value.trim() ? search(input.value) : layers()));
    show();
    results.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    input.addEventListener("input", show);
    document.getElementById("theme").addEventListener("click", switchTheme);
    document.addEventListener("keydown", (event) => {
      const stops = [input, ...results.querySelectorAll(":scope > a")];
      const at = stops.indexOf(document.activeElement);
      if (event.key === "/" && at !== 0) input.select();
      else if (event.key === "Enter" && at === 0) stops[1]?.click();
      else if (event.key === "ArrowDown" && at >= 0) stops[at + 1]?.focus();
      else if (event.key === "ArrowUp" && at > 0) stops[at - 1].focus();
      else return;
      event.preventDefault();
    });
  });
})();
