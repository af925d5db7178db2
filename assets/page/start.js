// The start page: a name, the server's games, and the ways into a room.

import { describe, find, saveName, savedName } from "./page.js";

/** @typedef {{game: string, title: string, blurb: string}} Game */

/**
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<unknown>}
 */
async function ask(path, body) {
  const response = await fetch(`api/${path}`, body && { method: "POST", body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * @param {unknown} error
 * @returns {void}
 */
function complain(error) {
  const problem = find("#problem", HTMLElement);
  problem.textContent = `That did not work: ${describe(error)}.`;
  problem.scrollIntoView({ block: "nearest" });
}

/**
 * @param {unknown} answer
 * @returns {void}
 */
function enter(answer) {
  const room = /** @type {{code: string, game: string}} */ (answer);
  location.assign(`r/${room.code}?${new URLSearchParams({ game: room.game })}`);
}

/**
 * @param {Game} entry
 * @returns {DocumentFragment}
 */
function card({ game, title, blurb }) {
  const card = document.importNode(find("#game", HTMLTemplateElement).content, true);
  find("h2", HTMLElement, card).textContent = title;
  find("p", HTMLElement, card).textContent = blurb;
  const [link, button] = [find("a", HTMLAnchorElement, card), find("button", HTMLButtonElement, card)];
  link.href = `?${new URLSearchParams({ game })}`;
  // Every card has the same two controls, which a screen reader could not tell apart.
  for (const control of [link, button]) control.ariaLabel = `${control.textContent}: ${title}`;
  button.addEventListener("click", () => {
    ask("rooms", { game }).then(enter, complain);
  });
  return card;
}

const name = find("#name", HTMLInputElement);
name.value = savedName();
name.addEventListener("input", () => saveName(name.value));

find("#join", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  ask(`rooms/${encodeURIComponent(find("#code", HTMLInputElement).value)}`).then(enter, complain);
});

ask("games").then((games) => {
  find("#games", HTMLElement).replaceChildren(.../** @type {Game[]} */ (games).map(card));
}, complain);
