// Lets a long formula break across lines, which MathJax 3 cannot do by itself.
//
// A typeset formula is a row of symbols. We cut the row at its weakest joints, then cut
// each part that is still long, and so on. The browser chooses among the cuts: see
// book.css. Screen readers are given MathJax's MathML, which stays in one piece.
(() => {
  if (!window.MathJax) return; // A page without formulas.

  // The joints between symbols, from the weakest. Each pair of brackets adds BRACKET.
  const [GAP, COMMA, RELATION, SIGN, SHORT_SIDE, PRODUCT, BRACKET] = [0, 1, 2, 3, 4, 5, 6];
  const TEX = { OP: 1, BIN: 2, REL: 3, OPEN: 4, CLOSE: 5, PUNCT: 6 }; // Kinds of symbol.

  // A short part is never cut. In a product or within brackets, it takes a longer one.
  const mostGlyphs = (joint) => (joint < PRODUCT ? 11 : 18);
  const glyphs = (row) =>
    row.flatMap(({ element }) => [...element.querySelectorAll("mjx-c, mjx-utext")]).length;

  // The width of an explicit space, in ems. \quad or more separates two statements.
  const space = ({ element }) =>
    parseFloat(element.querySelector(":scope > mjx-mspace:only-child")?.style.width ?? 0);
  const isGap = (symbol) => space(symbol) >= 1;

  // How firmly two neighbours hold together. TeX breaks a line of text after a relation
  // or a sign, and a displayed formula before it.
  function hold(left, right, displayed) {
    const operator = displayed ? right : left;
    if (isGap(right)) return Infinity;
    if (isGap(left)) return GAP;
    if (left.kind === TEX.PUNCT) return COMMA;
    if (operator.kind === TEX.REL && left.kind !== right.kind) return RELATION;
    if (operator.kind === TEX.BIN) return SIGN;
    const followsOperator = [TEX.OP, TEX.BIN, TEX.REL, TEX.OPEN].includes(left.kind);
    if (right.kind === TEX.OP && !followsOperator) return PRODUCT;
    if (left.kind === TEX.CLOSE && right.kind === TEX.OPEN) return PRODUCT;
    return Infinity;
  }

  // To TeX, the bars of a norm are ordinary symbols. Where they pair off, they are brackets.
  function kinds(nodes) {
    const found = nodes.map((node) => node.texClass);
    for (const bar of [/^\|$/, /^[‖∥]$/]) {
      const isBar = (node) => node.isEmbellished && bar.test(node.coreMO().getText());
      const places = nodes.flatMap((node, i) => (isBar(node) ? [i] : []));
      if (places.length % 2) continue;
      places.forEach((place, i) => (found[place] = i % 2 ? TEX.CLOSE : TEX.OPEN));
    }
    return found;
  }

  // Neither a short left-hand side nor a last mark, such as a proof's, has a line to itself.
  function keepEndsAttached(row, displayed) {
    const relation = row.findIndex((symbol) => symbol.joint === RELATION);
    if (displayed && relation > 0 && glyphs(row.slice(0, relation)) <= 6) {
      row[relation].joint = SHORT_SIDE;
    }
    if (glyphs(row.slice(-1)) === 1) row.at(-1).joint = Infinity;
  }

  // Each symbol, with the firmness of the joint before it.
  function symbols(item) {
    const elements = item.typesetRoot.querySelectorAll(":scope > mjx-math > *");
    const kind = kinds(item.root.childNodes[0].childNodes);
    const row = [...elements].map((element, i) => ({ element, kind: kind[i] }));
    let depth = 0;
    row.forEach((symbol, i) => {
      symbol.joint = i ? hold(row[i - 1], symbol, item.display) + depth * BRACKET : Infinity;
      if (symbol.kind === TEX.OPEN) depth += 1;
      if (symbol.kind === TEX.CLOSE) depth -= 1;
    });
    keepEndsAttached(row, item.display);
    return row;
  }

  function cut(row) {
    const weakest = Math.min(...row.slice(1).map((symbol) => symbol.joint));
    if (weakest === Infinity || glyphs(row) <= mostGlyphs(weakest)) return [row];
    const parts = [[row[0]]];
    for (const symbol of row.slice(1)) {
      if (symbol.joint === weakest) parts.push([]);
      parts.at(-1).push(symbol);
    }
    return parts;
  }

  function element(name, ...children) {
    const made = document.createElement(name);
    made.append(...children);
    return made;
  }

  // A gap becomes a true space, so that it takes no room at the end of a line.
  function joint(before) {
    if (before.length === 1 || !isGap(before.at(-1))) return element("formula-joint", "\u200b");
    const gap = before.pop(), blank = element("formula-joint", " ");
    blank.style.wordSpacing = `${space(gap) - 0.25}em`;
    gap.element.remove();
    return blank;
  }

  function arrange(row) {
    const parts = cut(row);
    if (parts.length === 1) return element("formula-piece", ...row.map((s) => s.element));
    const joints = parts.slice(0, -1).map(joint);
    const children = parts.flatMap((part, i) => [arrange(part), joints[i] ?? []].flat());
    return element("formula-group", ...children);
  }

  function allowBreaks(item) {
    const formula = item.typesetRoot?.querySelector(":scope > mjx-math");
    if (!formula || formula.querySelector("formula-group")) return;
    const row = symbols(item);
    if (cut(row).length > 1) formula.append(arrange(row));
  }

  const AFTER_TYPESETTING = 151; // MathJax's steps run in order, and that one is 150.
  Object.assign((MathJax.options ??= {}), {
    renderActions: {
      allowBreaks: [AFTER_TYPESETTING, (page) => [...page.math].forEach(allowBreaks), allowBreaks],
    },
    // Otherwise each of a chapter's hundreds of formulas is a stop for the Tab key.
    menuOptions: { settings: { inTabOrder: false } },
  });
})();
