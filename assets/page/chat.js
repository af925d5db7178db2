// The field for a line of chat. It is the page's own, so a phone's keyboard and any input method work in it.

import { find } from "./page.js";

export class Chat {
  /** @param {import("./studio.js").Sink} sink */
  constructor(sink) {
    this.form = find("#writing", HTMLFormElement);
    const line = (this.line = find("#line", HTMLInputElement));
    find("#chat", HTMLButtonElement).addEventListener("click", () => this.open());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!sink.say(line.value)) return;
      line.value = "";
      line.blur();
    });
    line.addEventListener("keydown", ({ key }) => key === "Escape" && line.blur());
    // What has been typed is there again the next time.
    line.addEventListener("blur", () => (this.form.hidden = true));
  }

  /** @returns {void} */
  open() {
    this.form.hidden = false;
    this.line.focus();
  }
}
