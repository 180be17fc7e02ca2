// Puts a box under each exercise, and a button that opens one under each plain-NumPy cell.
window.Boxes = (() => {
  const { cells, ...page } = JSON.parse(document.getElementById("live-data").textContent);
  const codeOf = (cell) => cell.box?.editor.code ?? cell.code;
  const ordinaryCells = cells.filter((cell) => !cell.exercise);

  page.cellsBefore = ({ index }) =>
    ordinaryCells.filter((cell) => cell.index < index).map((cell) => ({ code: codeOf(cell), original: cell.code }));

  // Any output after a changed cell may depend on the change, so all of them are marked.
  page.changed = () => {
    const firstChanged = ordinaryCells.find((cell) => codeOf(cell) !== cell.code)?.index ?? Infinity;
    for (const printed of document.querySelectorAll("article .cell")) {
      const index = Number(printed.className.match(/cell-number-(\d+)/)?.[1]);
      markAsTheBooks(printed, index >= firstChanged);
    }
    for (const cell of cells) cell.box?.markIfStale();
  };

  function markAsTheBooks(printed, isStale) {
    const output = printed.querySelector(".cell_output");
    if (!output || isStale === printed.classList.contains("live-stale")) return;
    printed.classList.toggle("live-stale", isStale);
    if (!isStale) return output.querySelector(".live-note").remove();
    const text = output.querySelector("img")
      ? "This figure keeps the book’s values. It does not follow your changes."
      : "This is the book’s output. It does not follow your changes above.";
    output.prepend(element("p", "live-note", text));
  }

  function open(cell, printed) {
    cell.box = new (cell.exercise ? ExerciseBox : Box)(cell, page);
    printed.classList.add("live-replaced");
    printed.after(cell.box.root);
    return cell.box;
  }

  for (const cell of cells) {
    const printed = document.querySelector(`.cell-number-${cell.index}`);
    if (cell.exercise && cell.live) {
      open(cell, printed);
    } else if (cell.exercise) {
      printed.classList.add("live-elsewhere");
      printed.after(element("p", "live-note", "This exercise cannot be checked in the page: answer it in JupyterLab."));
    } else if (cell.live) {
      const edit = button("live-edit", "Edit and run", () => {
        edit.remove();
        const box = open(cell, printed);
        box.editor.area.focus();
        box.run();
      });
      printed.after(edit);
    }
  }

  async function restore() {
    const boxes = cells.filter((cell) => cell.exercise && cell.box).map((cell) => cell.box);
    const saves = boxes.map((box) => box.saves), answers = await Answers.all();
    // If the reader has typed since we asked, the reply is out of date for that box.
    boxes.forEach((box, i) => box.saves === saves[i] && box.restore(answers.get(box.cell.exercise)));
  }

  Answers.follow(restore);
  return { restored: restore() };
})();
