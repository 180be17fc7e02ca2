// The states that Undo and Redo move between. A state is a string.
"use strict";

class Steps {
  static MOST = 500;

  constructor(first) {
    this.past = [];
    this.present = first;
    this.future = [];
  }

  /** Returns whether the state is a new step: one that changes nothing is not. */
  record(state) {
    if (state === this.present) return false;
    this.past = [...this.past, this.present].slice(-Steps.MOST);
    this.present = state;
    this.future = [];
    return true;
  }

  undo() {
    return this.#move(this.past, this.future);
  }

  redo() {
    return this.#move(this.future, this.past);
  }

  /** Returns whether there was a step to take. */
  #move(from, to) {
    if (!from.length) return false;
    to.push(this.present);
    this.present = from.pop();
    return true;
  }
}
