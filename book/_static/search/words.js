// Reduces each word to a stem, which is the same whatever its case, accents, spelling or ending.
const Words = (() => {
  // A number like 7.1 is one word, and so is each Greek letter.
  const WORD = /⟦.*?⟧|\d+(?:\.\d+)*|\p{sc=Greek}|\p{L}[\p{L}\p{M}\d]*/gsu;
  const SAME = new Map(Object.entries({
    fig: "figure", thm: "theorem", prop: "proposition", ex: "exercise", eq: "equation", ch: "chapter",
    airfoil: "aerofoil", analog: "analogue", gray: "grey", license: "licence", practise: "practice",
    matrices: "matrix", indices: "index", minima: "minimum", maxima: "maximum", biases: "bias", used: "use", using: "use",
  }));
  // In this order, and each only if it leaves three letters with a vowel among them.
  const RULES = [
    [/([iy])z/, "$1s"], // regularize, analyze
    [/(...)our/, "$1or"], // neighbour
    [/(..)oe(.)/, "$1o$2"], // Nystroem
    [/ies$/, "y"],
    [/(?<!s|u|i|bia)s$/, ""],
    [/(ing|(?<!e|emb)ed|ability|able|ity|ness|(?<=[st])ion|(?<=is|ifi)er|(?<=at|ict)or)$/, ""],
    [/e$/, ""],
    [/(...)at$/, "$1"], // What is left of -ation and -ate.
    [/(y|(?<=if)ic)$/, "i"], // classify, classification
    [/([bt])er$/, "$1r"], // center, centring
    [/([^s])\1$/, "$1"], // overfitting, labelled
  ];

  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  function shorten(word, [ending, replacement]) {
    const shorter = word.replace(ending, replacement);
    return shorter.length >= 3 && /[aeiouy]/.test(shorter) ? shorter : word;
  }

  const known = new Map();
  function stem(word) {
    if (!known.has(word)) known.set(word, RULES.reduce(shorten, SAME.get(plain(word)) ?? plain(word)));
    return known.get(word);
  }

  // Formulas are shown, but their LaTeX is not searched.
  const stems = (text = "") => (text.match(WORD) ?? []).filter((word) => word[0] !== "⟦").map(stem);
  return { WORD, stem, stems };
})();
