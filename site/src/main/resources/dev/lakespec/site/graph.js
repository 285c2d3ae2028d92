// Pans and zooms the lineage graph, and follows a column through it. The fragment of the URL names
// the followed column.
"use strict";

(() => {
  const frame = document.getElementById("graph");
  if (!frame) return;
  const { element } = site;
  const svg = frame.querySelector("svg");
  const objectChoice = document.getElementById("object");
  const columnChoice = document.getElementById("column");
  const boxes = new Map([...svg.querySelectorAll(".box")].map((box) => [box.dataset.name, box]));
  const widthOf = (box) => box.querySelector("rect").width.baseVal.value;
  const MOST_SPREAD_OUT = 60;
  const WAYS = { copy: "copied", derived: "computed", counted: "counted" };

  // Give each column a reference to its object, and its links to upstream and downstream columns.
  for (const object of LAKE) {
    for (const column of object.columns) Object.assign(column, { object, up: [], down: [] });
  }
  for (const column of LAKE.flatMap((object) => object.columns)) {
    for (const [object, at, way] of column.from ?? []) {
      const source = LAKE[object].columns[at];
      column.up.push({ column: source, way });
      source.down.push({ column, way });
    }
  }

  /**
   * The links from a column in one direction, depth first. A column that is reached again is
   * flagged as `repeated`, and is not followed further.
   */
  function walk(start, direction) {
    const steps = [];
    const seen = new Set([start]);
    const next = (from, depth) => from[direction].map((step) => ({ ...step, from, depth })).reverse();
    for (const open = next(start, 0); open.length; ) {
      const step = open.pop();
      steps.push({ ...step, repeated: seen.has(step.column) });
      if (!seen.has(step.column)) open.push(...next(step.column, step.depth + 1));
      seen.add(step.column);
    }
    return steps;
  }

  function trail(title, steps) {
    const items = steps
      .filter((step) => !step.repeated)
      .map(({ column, way, depth }) =>
        element(
          "li",
          { style: `padding-left: ${Math.min(depth, 12)}rem` },
          element("a", { href: site.address(column.object, column) }, column.object.name + "." + column.name),
          element("small", {}, " " + WAYS[way]),
        ),
      );
    return element("section", {}, element("h3", {}, title), element("ul", {}, ...(items.length ? items : [element("li", {}, "nothing")])));
  }

  function highlight(column, up, down) {
    const columns = new Set(column ? [column, ...up.map((step) => step.column), ...down.map((step) => step.column)] : []);
    const byObject = Map.groupBy(columns, (each) => each.object.name);
    const arrows = new Set([
      ...up.map((step) => step.column.object.name + "\n" + step.from.object.name),
      ...down.map((step) => step.from.object.name + "\n" + step.column.object.name),
    ]);
    svg.classList.toggle("following", Boolean(column));
    for (const [name, box] of boxes) {
      const text = (byObject.get(name) ?? []).map((each) => each.name).join(", ");
      const room = Math.floor((widthOf(box) - 20) / 7.3);
      box.classList.toggle("on", byObject.has(name));
      box.querySelector(".followed").textContent = text.length > room ? text.slice(0, room - 1) + "…" : text;
    }
    for (const arrow of svg.querySelectorAll(".arrow")) {
      arrow.classList.toggle("on", arrows.has(arrow.dataset.from + "\n" + arrow.dataset.to));
    }
  }

  /**
   * In a large graph, the boxes that a column passes through are screens apart. This moves them
   * together vertically, each within its band.
   */
  function gather(on) {
    svg.classList.toggle("gathered", on);
    const places = new Map();
    const stacks = Map.groupBy(on ? svg.querySelectorAll(".box.on") : [], (box) => Number(box.dataset.x));
    let floors = [];
    for (const [x, stack] of [...stacks].sort(([one], [other]) => one - other)) {
      // Boxes of one rank differ in width, and so in where they start. A row is free again once its
      // last box ends to the left of x.
      floors = floors.map((right) => (right > x ? right : 0));
      for (const box of stack) {
        const floor = floors.includes(0) ? floors.indexOf(0) : floors.length;
        floors[floor] = x + widthOf(box);
        places.set(box.dataset.name, { x, right: floors[floor], y: 44 + 60 * floor });
      }
    }
    for (const [name, box] of boxes) {
      box.setAttribute("transform", `translate(${box.dataset.x} ${places.get(name)?.y ?? box.dataset.y})`);
    }
    for (const arrow of svg.querySelectorAll(".arrow")) {
      const [from, to] = [places.get(arrow.dataset.from), places.get(arrow.dataset.to)];
      const middle = from && to && (from.right + to.x) / 2;
      arrow.dataset.route ??= arrow.getAttribute("d");
      arrow.setAttribute("d", middle ? `M${from.right} ${from.y + 23}C${middle} ${from.y + 23} ${middle} ${to.y + 23} ${to.x} ${to.y + 23}` : arrow.dataset.route);
    }
  }

  function centre(box) {
    const [inner, outer] = [box, frame].map((each) => each.getBoundingClientRect());
    frame.scrollBy(inner.x + inner.width / 2 - outer.x - outer.width / 2, inner.y + inner.height / 2 - outer.y - outer.height / 2);
  }

  function show() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const object = LAKE.find((each) => each.name === wanted.get("object")) ?? site.current ?? LAKE[0];
    if (!object) return;
    const column = object.columns.find((each) => each.name === wanted.get("column"));
    const [up, down] = ["up", "down"].map((direction) => (column ? walk(column, direction) : []));
    objectChoice.value = object.name;
    columnChoice.replaceChildren(new Option("a column…", ""), ...object.columns.map((each) => new Option(each.name, each.name)));
    columnChoice.value = column?.name ?? "";
    highlight(column, up, down);
    gather(Boolean(column) && boxes.size > MOST_SPREAD_OUT);
    document.getElementById("trail").replaceChildren(...(column ? [trail("Comes from", up), trail("Goes to", down)] : []));
    document.getElementById("whole")?.setAttribute("href", "../lineage.html" + site.hash(object, column));
    for (const button of document.querySelectorAll(".follow")) {
      button.ariaPressed = object === site.current && button.textContent === column?.name;
    }
    if (boxes.has(object.name) && (site.current || wanted.has("object"))) centre(boxes.get(object.name));
  }

  const follow = (object, column) => location.replace(site.hash({ name: object }, column && { name: column }));
  objectChoice.append(...LAKE.filter((object) => boxes.has(object.name)).map((object) => new Option(object.name, object.name)));
  objectChoice.addEventListener("change", () => follow(objectChoice.value));
  columnChoice.addEventListener("change", () => follow(objectChoice.value, columnChoice.value));
  for (const button of document.querySelectorAll(".follow")) {
    button.addEventListener("click", () => {
      follow(site.current.name, button.textContent);
      frame.scrollIntoView({ block: "nearest" });
    });
  }
  addEventListener("hashchange", show);

  const natural = svg.viewBox.baseVal;
  let scale = 1;
  function zoomTo(wanted) {
    const factor = Math.min(2, Math.max(0.05, wanted)) / scale;
    const [x, y] = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
    scale *= factor;
    svg.setAttribute("width", natural.width * scale);
    svg.setAttribute("height", natural.height * scale);
    frame.scrollTo(x * factor - frame.clientWidth / 2, y * factor - frame.clientHeight / 2);
  }
  document.getElementById("in").addEventListener("click", () => zoomTo(scale * 1.25));
  document.getElementById("out").addEventListener("click", () => zoomTo(scale / 1.25));
  frame.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1 && event.target !== frame) frame.scrollBy(-event.movementX, -event.movementY);
  });

  // At first, shrink the graph to the width of its frame, but not so far that its text is
  // illegible.
  zoomTo(Math.max(0.7, Math.min(1, frame.clientWidth / natural.width)));
  frame.scrollTo(0, 0);
  show();
})();
