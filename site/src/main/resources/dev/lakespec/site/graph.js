// Pans and zooms the lineage graph, and follows a column through it. The fragment of the URL names
// the followed column.
"use strict";

(() => {
  const frame = document.getElementById("graph");
  if (!frame) return;
  const svg = frame.querySelector("svg");
  const objectChoice = document.getElementById("object");
  const columnChoice = document.getElementById("column");
  const boxes = new Map([...svg.querySelectorAll(".box")].map((box) => [box.dataset.name, box]));
  const widthOf = (box) => box.querySelector("rect").width.baseVal.value;
  const tables = LAKE.filter((object) => object.box);
  const MOST_SPREAD_OUT = 60;

  function highlight(column, up, down) {
    const reached = column ? [{ object: column.object, column }, ...up, ...down] : [];
    const byBox = Map.groupBy(reached, (step) => step.object.box);
    const arrows = new Set([
      ...up.map((step) => step.object.box + "\n" + step.from.object.box),
      ...down.map((step) => step.from.object.box + "\n" + step.object.box),
    ]);
    svg.classList.toggle("following", Boolean(column));
    for (const [name, box] of boxes) {
      const steps = byBox.get(name) ?? [];
      const held = steps.filter((step) => !step.use);
      const text = [...new Set((held.length ? held : steps).map((step) => step.column?.name ?? step.part ?? step.use))].join(", ");
      const room = Math.floor((widthOf(box) - 20) / 7.3);
      box.classList.toggle("on", steps.length > 0);
      box.classList.toggle("uses", steps.length > 0 && !held.length);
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
    const object = tables.find((each) => each.name === wanted.get("object")) ?? site.current ?? tables[0];
    if (!object) return;
    const column = object.columns.find((each) => each.name === wanted.get("column"));
    const [up, down] = ["up", "down"].map((direction) => (column ? lineage.walk(column, direction) : []));
    objectChoice.value = object.name;
    columnChoice.replaceChildren(new Option("a column…", ""), ...object.columns.map((each) => new Option(each.name, each.name)));
    columnChoice.value = column?.name ?? "";
    highlight(column, up, down);
    gather(Boolean(column) && boxes.size > MOST_SPREAD_OUT);
    document.getElementById("trail").replaceChildren(...(column ? lineage.lists(column, up, down) : []));
    document.getElementById("whole")?.setAttribute("href", "../lineage.html" + site.hash(object, column));
    for (const row of document.querySelectorAll(".columns [data-column]")) {
      const chosen = object === site.current && row.dataset.column === column?.name;
      row.querySelector(".follow").ariaPressed = chosen;
      row.classList.toggle("chosen", chosen);
      // After Back, the browser restores the place.
      if (chosen && wanted.has("row") && !history.state?.seen) row.scrollIntoView({ block: "center" });
    }
    site.remember({ seen: true });
    if (boxes.has(object.box) && (site.current || wanted.has("object"))) centre(boxes.get(object.box));
  }

  function follow(object, column) {
    history.replaceState(history.state, "", site.hash({ name: object }, column && { name: column }));
    show();
  }
  objectChoice.append(...tables.filter((object) => boxes.has(object.box)).map((object) => new Option(object.name, object.name)));
  objectChoice.addEventListener("change", () => follow(objectChoice.value));
  columnChoice.addEventListener("change", () => follow(objectChoice.value, columnChoice.value));
  for (const button of document.querySelectorAll(".follow")) {
    button.addEventListener("click", () => {
      follow(site.current.name, button.closest("tr").dataset.column);
      frame.previousElementSibling.scrollIntoView();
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
