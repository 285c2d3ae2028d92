// The theme, the list of entities, search, and the keys and buttons of every page.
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
  current: LAKE.find((object) => object.page === document.documentElement.dataset.page),

  /** Keeps values with this entry of the browser's history, so that Back finds them. */
  remember(values) {
    history.replaceState({ ...history.state, ...values }, "");
  },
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
            object.box ? object.name.replace(layer + ".", "") : object.name,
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
      }
      for (const column of object.columns) {
        const name = object.name + "." + column.name;
        const own = ((column.field ?? column.name) + " " + (column.comment ?? "")).toLowerCase();
        // A column is no result if only its table's name matches.
        const isMeant = words.some((word) => own.includes(word.slice(word.lastIndexOf(".") + 1)) && (!word.includes(".") || !object.name.includes(word)));
        if (isMeant && has(name + " " + own)) ranks[has(name) ? 2 : 4].push({ object, column });
      }
    }
    const found = ranks.flat();
    const links = found.slice(0, MOST_RESULTS).map(({ object, column }) =>
      element(
        "a",
        { href: site.address(object, column) + (column ? "&row" : "") },
        column ? column.name : object.name,
        element("small", {}, column ? object.name : object.comment || object.kind),
      ),
    );
    const rest = found.length - links.length;
    return [...links, element("p", { className: "note" }, rest ? `and ${rest} more` : found.length ? "" : "Nothing matches.")];
  }

  async function copy(button) {
    const code = button.nextElementSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected: press Ctrl-C";
    }
    setTimeout(() => (button.textContent = "Copy"), 3000);
  }

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll("main details:not([open])")];
    for (const details of folded) details.open = true;
  });
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));

  document.addEventListener("DOMContentLoaded", () => {
    const input = document.getElementById("search");
    const results = document.getElementById("results");
    const show = () => results.replaceChildren(...(input.value.trim() ? search(input.value) : layers()));
    input.value = history.state?.search ?? "";
    show();
    results.scrollTop = (results.querySelector("[aria-current]")?.offsetTop ?? 0) - results.clientHeight / 2;
    input.addEventListener("input", () => {
      site.remember({ search: input.value });
      show();
    });
    // Following the link would replace the fragment, which names the followed column.
    document.querySelector(".skip").addEventListener("click", (event) => {
      event.preventDefault();
      document.getElementById("content").focus();
    });
    for (const button of document.querySelectorAll(".copy")) button.addEventListener("click", () => copy(button));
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
