// Fills the search page from the query in its address.
(() => {
  const { element, marked, around } = Excerpts;
  const BATCH = 20;
  const [status, list, more] = ["status", "results", "more"].map((name) => document.getElementById(`search-${name}`));
  const field = document.querySelector(".bd-search-container input");
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
  const { stems, whole, results } = Ranking.search(query);

  function summary() {
    if (!query) return "Search for a word, a numbered item like Theorem 7.1, or a name like KernelRidgeCV.";
    if (!results.length) return `Nothing found for “${query}”. Try another word, or check its spelling.`;
    if (!whole) return `No passage has all of “${query}”. These have part of it.`;
    return `${results.length} ${results.length === 1 ? "passage" : "passages"} for “${query}”.`;
  }

  function excerpt({ kind, text = "" }) {
    if (kind === "spoiler") return element("p", "search-withheld", "Not shown here, in case you want to try it first.");
    const paragraph = element("p", `search-excerpt search-${kind}`);
    paragraph.append(...marked(around(text, stems), stems));
    return paragraph;
  }

  function result({ page, passage }) {
    const { anchor, title, section } = passage;
    const heading = title ?? section ?? page.title;
    const link = Object.assign(element("a", ""), { href: `${page.url}#${anchor}` });
    link.append(...marked(heading, stems));
    const place = element("p", "search-place");
    place.append(...marked(section && section !== heading ? `${page.title} › ${section}` : page.title, []));
    const item = element("li", "");
    item.append(place, link, excerpt(passage));
    return item;
  }

  function show(count) {
    const items = results.slice(list.children.length, count).map(result);
    list.append(...items);
    more.hidden = count >= results.length;
    history.replaceState({ count }, ""); // So that Back returns to as long a list.
    const formulas = items.flatMap((item) => [...item.querySelectorAll(".math")]);
    MathJax.startup.promise = MathJax.startup.promise.then(() => MathJax.typesetPromise(formulas));
    return items;
  }

  field.value = query;
  if (!results.length) field.focus();
  status.textContent = summary();
  more.onclick = () => show(list.children.length + BATCH)[0].querySelector("a").focus();
  show(history.state?.count ?? BATCH);
})();
