// Brings the passage that the address names into sight, and opens it if it is folded.
(() => {
  function unfold(passage) {
    for (let box = passage; box; box = box.parentElement) {
      if (box.matches("details")) box.open = true;
      if (box.matches(".toggle-hidden")) box.querySelector(".toggle-button").click();
    }
  }

  function land() {
    const passage = document.querySelector("article :target");
    unfold(passage);
    passage?.scrollIntoView();
  }

  // Pictures and formulas move the passage as they arrive. But a reader who has
  // moved on, or has come back to a place in the page, is left there.
  let settled = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(type, () => (settled = true), { once: true, passive: true });
  }
  window.addEventListener("load", async () => {
    unfold(document.querySelector("article :target"));
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    if (!settled) land();
  });
  window.addEventListener("hashchange", () => document.querySelector(".toggle-hidden:target, .toggle-hidden :target") && land());
})();
