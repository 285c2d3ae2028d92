// Follows a column, or a field of one, upstream and downstream, and lists what it meets.
"use strict";

const lineage = (() => {
  const { element } = site;
  const WAYS = { copy: "copied", derived: "derived", counted: "counted" };
  const USES = {
    filters: "filters by it",
    joins: "joins on it",
    groups: "groups by it",
    sorts: "picks its rows by it",
    merges: "merges by it",
    checks: "checks it",
    refers: "refers to it",
  };
  const PARTS = { _metadata: "the metadata of its files", _rescued_data: "its rescued data", rows: "a count of its rows" };

  // Give each column its object, each field its column, and each column its links in both directions.
  // A link goes from the path `here` of one column to the path `there` of another.
  for (const object of LAKE) {
    let root;
    for (const column of object.columns) {
      root = column.field ? root : column;
      const path = column.field ? column.name.slice(root.name.length + 1).toLowerCase().split(".") : [];
      Object.assign(column, { object, root, path, up: [], down: [] });
    }
  }
  const sourceOf = (link) => LAKE[link.object].columns.find((each) => !each.field && each.name === link.column);
  for (const object of LAKE) {
    for (const column of object.columns) {
      for (const link of column.from ?? []) {
        const { way, part, field = [], into = [] } = link;
        column.up.push({ object: LAKE[link.object], column: sourceOf(link), part, way, here: into, there: field });
        sourceOf(link)?.down.push({ object, column, way, here: field, there: into });
      }
    }
    for (const link of object.uses ?? []) {
      sourceOf(link)?.down.push({ object, use: link.way, here: link.field ?? [], there: [] });
    }
  }

  const overlap = (one, other) => one.every((name, at) => at >= other.length || other[at] === name);

  /** The links from a column in one direction, depth first. What is reached again is flagged as `repeated`, and is not followed further. */
  function walk(start, direction) {
    const next = (from, path, depth) =>
      from[direction]
        .filter((link) => overlap(link.here, path))
        .map((link) => ({ ...link, from, depth, path: [...link.there, ...(link.way === "copy" ? path.slice(link.here.length) : [])] }))
        .reverse();
    const steps = [];
    const seen = new Set();
    for (const open = next(start.root, start.path, 0); open.length; ) {
      const step = open.pop();
      const key = JSON.stringify([step.object.page, step.column?.name, step.part, step.use, step.path]);
      steps.push({ ...step, repeated: seen.has(key) });
      if (!seen.has(key) && step.column) open.push(...next(step.column, step.path, step.depth + 1));
      seen.add(key);
    }
    return steps;
  }

  /** A link to a column, or to the field of it that has this path. */
  function link(object, column, path) {
    const name = [column.name, ...path].join(".");
    const target = object.columns.find((each) => each.name.toLowerCase() === name.toLowerCase()) ?? column;
    return element("a", { href: site.address(object, target) }, object.name + "." + name);
  }

  function item({ object, column, part, use, way, here, there, path, depth }) {
    const how = use ? USES[use]
      : part ? (PARTS[part] ?? part) + (path.length ? ` (${path.join(".")})` : "")
      : WAYS[way === "copy" && here.length + there.length ? "derived" : way];
    return element(
      "li",
      { style: `padding-left: ${Math.min(depth, 12)}rem` },
      column ? link(object, column, path) : element("a", { href: site.address(object) }, object.name),
      element("small", { className: use ? "use" : "" }, " " + how),
    );
  }

  function list(title, steps, otherwise) {
    const items = steps.filter((step) => !step.repeated).map(item);
    return element("section", {}, element("h3", {}, title), element("ul", {}, ...(items.length ? items : [element("li", {}, otherwise)])));
  }

  function withoutOrigin({ kind }) {
    if (kind.endsWith(" files")) return "the files themselves";
    return ["external", "table"].includes(kind) ? "whoever writes this table" : "no input: it is a constant, or is filled in by the load";
  }

  // The columns of other tables that this page's entity uses.
  const uses = (site.current?.uses ?? []).filter(sourceOf);
  if (uses.length) {
    document.getElementById("uses")?.append(
      element("h2", {}, "Columns that decide its rows"),
      element("ul", { className: "uses" }, ...uses.map((use) =>
        element("li", {}, link(LAKE[use.object], sourceOf(use), use.field ?? []), element("small", { className: "use" }, " " + USES[use.way])))),
    );
  }

  return {
    walk,
    lists: (column, up, down) => [list("Comes from", up, withoutOrigin(column.object)), list("Goes to", down, "nothing in this project")],
  };
})();
