// Turns the index's text into elements. Everything is set as text, and never as markup.
const Excerpts = (() => {
  const LENGTH = 42, LEAD = 10; // In words.

  const element = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });

  // The text with the wanted words marked, and its formulas ready for MathJax.
  function marked(text, stems) {
    const parts = [];
    let done = 0;
    for (const { 0: word, index } of text.matchAll(Words.WORD)) {
      const isFormula = word[0] === "⟦";
      if (!isFormula && !stems.includes(Words.stem(word))) continue;
      parts.push(text.slice(done, index), isFormula ? element("span", "math", `\\(${word.slice(1, -1)}\\)`) : element("mark", "", word));
      done = index + word.length;
    }
    return [...parts, text.slice(done)];
  }

  // The first stretch that has as many of the wanted words as any.
  function around(text, stems) {
    const words = text.match(/(?:⟦.*?⟧|\S)+/gs) ?? [];
    const wanted = words.map((word) => Words.stems(word).filter((stem) => stems.includes(stem)));
    const latest = Math.max(0, words.length - LENGTH);
    const starts = [0, ...wanted.flatMap((found, i) => (found.length ? Math.min(Math.max(0, i - LEAD), latest) : []))];
    const variety = starts.map((start) => new Set(wanted.slice(start, start + LENGTH).flat()).size);
    const start = starts[variety.indexOf(Math.max(...variety))];
    return [start > 0 && "…", ...words.slice(start, start + LENGTH), start < latest && "…"].filter(Boolean).join(" ");
  }

  return { element, marked, around };
})();
