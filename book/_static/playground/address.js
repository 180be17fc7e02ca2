// Keeps the text of the drawing in the address, for Back, a reload or a link.
// A link to a section takes the fragment over, so the history entry holds the text too.
"use strict";

const Address = (() => {
  const PAUSE = 400; // Milliseconds between writes. Safari allows 100 in 30 seconds.
  let latest = null, unwritten = false, pause = null;

  function replaceEntry(fragment) {
    const url = new URL(location.href);
    url.hash = fragment;
    try {
      history.replaceState({ drawing: latest }, "", url);
    } catch {
      // A sandboxed frame may have no address to change. The drawing is still on the screen.
    }
  }

  function flush() {
    if (unwritten) replaceEntry(latest);
    unwritten = false;
  }

  function writeAndPause() {
    pause = unwritten ? setTimeout(writeAndPause, PAUSE) : null;
    flush();
  }

  /** Put this text in the address: at once, or as soon as the pause is over. */
  function keep(text) {
    latest = text;
    unwritten = true;
    if (!pause) writeAndPause();
  }

  /** Offer each address's drawing to `open`, from now on. It returns whether it could. */
  function follow(open) {
    const markEntry = () => latest && replaceEntry(location.hash);
    function arrive() {
      const fragment = location.hash.slice(1);
      const text = Drawing.isMeant(fragment) ? fragment : history.state?.drawing;
      unwritten = false; // That was for the entry that we have left.
      if (text && open(text)) latest = text;
      markEntry();
    }
    arrive();
    addEventListener("popstate", arrive);
    addEventListener("pageshow", markEntry); // Sphinx empties the entry as the page loads.
    addEventListener("beforeunload", flush);
    addEventListener("click", ({ target }) => target.closest?.("a[href]") && flush(), true);
  }

  return { keep, follow };
})();
