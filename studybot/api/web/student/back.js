// Gives the browser's Back one more step while something is open, so that it closes that and doesn't leave the page.

const MARK = "studybotSource";

export class BackStep {
  #isWanted = false;
  #isLeaving = false; // history.back() takes a moment, and a step that was added meanwhile would be the one to go

  constructor(wentBack) {
    addEventListener("popstate", () => {
      const wasOurDoing = this.#isLeaving;
      this.#isLeaving = false;
      if (this.#isWanted && wasOurDoing) this.add();
      else if (this.#isWanted && !history.state?.[MARK]) wentBack();
    });
  }

  /** The address stays as it is, and so does the state of a site's own router. */
  add() {
    this.#isWanted = true;
    if (!this.#isLeaving && !history.state?.[MARK]) history.pushState({ ...history.state, [MARK]: true }, "");
  }

  remove() {
    if (this.#isWanted && !this.#isLeaving && history.state?.[MARK]) {
      this.#isLeaving = true;
      history.back();
    }
    this.#isWanted = false;
  }
}
