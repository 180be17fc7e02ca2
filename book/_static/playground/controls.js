// The playground's state, and what the mouse, a finger and the keyboard do to it.
"use strict";

(() => {
  const form = document.getElementById("playground"), field = form.elements;
  const [canvas, board, layer, cross, code] = ["canvas", "svg", "g", ".cursor", "pre"].map(
    (selector) => form.querySelector(selector),
  );
  const MOST = 200;
  let points = [], held = null, cursor = { u: 0, v: 0 }, waiting = false;

  // Two decimals, so that the Python code has exactly the points of the picture.
  const tidy = (value) => Math.round(100 * Math.min(1.95, Math.max(-1.95, value))) / 100;
  const point = (u, v, y) => ({ u: tidy(u), v: tidy(v), y });

  /** n points of alternating class. Each gets two numbers that fill [−1, 1]² evenly. */
  function scatter(n, place) {
    return Array.from({ length: n }, (_, i) => {
      const [a, b] = [0.7549, 0.5698].map((step) => 2 * ((0.5 + step * (i >> 1) + 0.31 * (i % 2)) % 1) - 1);
      const y = i % 2 ? 1 : -1;
      return point(...place(a, b, y, i), y);
    });
  }
  const polar = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];
  const clouds = (apart, size) => (a, b, y) => [apart * y + size * a, apart * y + size * b];
  const quadrants = (a, b, y, i) => [(i & 2) - 1 + 0.5 * a, (1 - (i & 2)) * y + 0.5 * b];
  const PRESETS = {
    xor: ["polynomial", 10, () => scatter(24, quadrants)],
    rings: ["gaussian", 10, () => scatter(50, (a, b, y) => polar(1.05 + 0.45 * y + 0.2 * a, Math.PI * b))],
    outlier: ["linear", 100, () => [...scatter(30, clouds(0.9, 0.55)), point(-0.5, 0.3, 1)]],
    overlap: ["gaussian", 1, () => scatter(100, clouds(0.5, 1.15))],
    clear: ["gaussian", 10, () => []],
  };

  function settings() {
    const [C, sigma] = ["C", "sigma"].map((name) => Number((10 ** field[name].value).toPrecision(2)));
    return { kind: field.kind.value, degree: Number(field.degree.value), C, sigma };
  }

  function python({ kind, C, sigma, degree }) {
    const kernel = {
      linear: "Linear()",
      polynomial: `Polynomial(degree=${degree})`,
      gaussian: `Gaussian(sigma=${sigma})`,
    }[kind];
    const list = (items, width) =>
      items.map((item, i) => `${i % width ? " " : "\n    "}${item},`).join("") + "\n";
    return `import matplotlib.pyplot as plt
import kernelnotes as kn
from kernelnotes import plots

X = [${list(points.map(({ u, v }) => `[${u}, ${v}]`), 4)}]
y = [${list(points.map(({ y }) => y), 16)}]
model = kn.SVC(kn.${kernel}, C=${C}).fit(X, y)
print(model.certificate_)

fig, ax = plt.subplots()
plots.margins(ax, model, X, y)
plt.show()
`;
  }

  function describe(model) {
    if (!model) return "Add a point of each class.";
    const gap = 1 - model.dual / model.primal, support = model.alpha.filter(Boolean).length;
    const wrong = points.filter((x) => x.y * model.score(x) <= 0).length;
    return (
      `${points.length} points${points.length < MOST ? "" : " (the limit)"}, ` +
      `${support} support vectors, ${wrong} misclassified.\n` +
      `P = ${model.primal.toPrecision(6)}, D = ${model.dual.toPrecision(6)}, ` +
      `relative gap ${Math.abs(gap) < 1e-9 ? "below 1e-9" : gap.toExponential(0)}.`
    );
  }

  function update() {
    const start = performance.now(), chosen = settings();
    const both = new Set(points.map(({ y }) => y)).size === 2;
    const model = both ? SVM.fit(points, chosen) : null;
    Picture.draw(canvas, layer, points, model);
    for (const name of ["C", "sigma", "degree"]) {
      field[name].nextElementSibling.textContent = chosen[name];
      field[name].setAttribute("aria-valuetext", chosen[name]);
    }
    field.sigma.parentElement.hidden = chosen.kind !== "gaussian";
    field.degree.parentElement.hidden = chosen.kind !== "polynomial";
    field.status.value = describe(model);
    field.copy.disabled = !both;
    field.copied.value = "";
    code.textContent = both ? python(chosen) : "";
    form.dataset.milliseconds = performance.now() - start;
  }

  /** Events can come faster than frames. Only the latest state is worth solving. */
  function soon() {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      update();
    });
  }

  function moveTo(u, v) {
    cursor = { u: tidy(u), v: tidy(v) };
    cross.setAttribute("transform", `translate(${cursor.u} ${-cursor.v})`);
    if (held) {
      Object.assign(held, cursor);
      soon();
    }
  }

  function nearest(reach) {
    const distance = ({ u, v }) => Math.hypot(u - cursor.u, v - cursor.v);
    return points.filter((x) => distance(x) < reach).sort((x, z) => distance(x) - distance(z))[0];
  }

  function remove(target) {
    points = points.filter((other) => other !== target);
    held = null;
    soon();
  }

  /** Take hold of the point at the cursor, or use the chosen tool there. */
  function press(reach) {
    held = nearest(reach);
    if (field.tool.value === "remove") return remove(held);
    if (held || points.length >= MOST) return;
    points.push((held = { ...cursor, y: Number(field.tool.value) }));
    soon();
  }

  function follow(event) {
    const box = board.getBoundingClientRect();
    moveTo((4 * (event.clientX - box.left)) / box.width - 2, 2 - (4 * (event.clientY - box.top)) / box.height);
  }

  board.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    held = null;
    follow(event);
    board.setPointerCapture(event.pointerId);
    press(event.pointerType === "touch" ? 0.18 : 0.09);
  });
  board.addEventListener("pointermove", (event) => board.hasPointerCapture(event.pointerId) && follow(event));
  board.addEventListener("lostpointercapture", () => (held = null));
  board.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (way) {
      held = event.shiftKey ? nearest(0.09) : null;
      moveTo(cursor.u + 0.1 * way[0], cursor.v + 0.1 * way[1]);
    } else if (event.key === "Enter" || event.key === " ") press(0.09);
    else if (event.key === "Delete" || event.key === "Backspace") remove(nearest(0.09));
    else if (event.key.toLowerCase() === "n" && points.length) {
      const here = points.findLastIndex(({ u, v }) => u === cursor.u && v === cursor.v);
      const next = points[(here + 1) % points.length];
      moveTo(next.u, next.v);
    } else return;
    held = null;
    event.preventDefault();
    event.stopPropagation(); // The book turns its pages with the arrow keys.
  });

  function load(name) {
    const [kind, C, make] = PRESETS[name];
    points = make();
    form.querySelectorAll("[type=range]").forEach((input) => (input.value = input.defaultValue));
    field.kind.value = kind;
    field.C.value = Math.log10(C);
    update();
  }

  form.addEventListener("input", soon);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => target.dataset.preset && load(target.dataset.preset));
  field.copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      field.copied.value = "Copied.";
    } catch {
      code.parentElement.open = true;
      getSelection().selectAllChildren(code);
      field.copied.value = "The browser would not copy, so the code is selected below.";
    }
  });
  load("rings");
})();
