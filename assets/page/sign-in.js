// The sign-in page: to the provider and back, then on to a room or to the native client.

import { describe, find } from "./page.js";

/** @typedef {{provider: string, site: string, account: string | null, invited: boolean}} Standing */

/** The server names a problem by one word, so that a link cannot put a stranger's text here. */
const PROBLEMS = new Map([
  ["denied", "The sign-in was called off."],
  ["stale", "That sign-in took too long, or began in another browser. Try again, with cookies allowed."],
  ["limited", "There have been too many sign-ins from your address. Try again in a minute."],
  ["provider", "The provider could not be reached, or refused this server. The host's log says why."],
]);

const query = new URLSearchParams(location.search);
const problem = find("#problem", HTMLElement);
problem.textContent = PROBLEMS.get(query.get("problem") ?? "") ?? "";
query.delete("problem");

/**
 * @param {string} method
 * @param {string} [rest]
 * @returns {Promise<unknown>}
 */
async function ask(method, rest = "") {
  const response = await fetch(`api/account${rest}`, { method });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * @param {unknown} error
 * @returns {void}
 */
function complain(error) {
  problem.textContent = `That did not work: ${describe(error)}.`;
}

/**
 * @param {string} headline
 * @param {string} detail
 * @param {string} label
 * @param {() => Promise<void> | void} action
 * @returns {void}
 */
function show(headline, detail, label, action) {
  find("#headline", HTMLElement).textContent = headline;
  find("#detail", HTMLElement).textContent = detail;
  const button = find("#go", HTMLButtonElement);
  button.textContent = label;
  button.onclick = () => Promise.resolve(action()).catch(complain);
  find("#account", HTMLElement).hidden = false;
}

/**
 * The native client listens on this machine alone, so a pass cannot be sent to anyone else's.
 * @param {string} site
 * @returns {Promise<void>}
 */
async function handOver(site) {
  const [port, proof] = [Number(query.get("port")), query.get("proof") ?? ""];
  const { pass } = /** @type {{pass: string}} */ (await ask("POST", `/pass?${new URLSearchParams({ proof })}`));
  location.assign(`http://127.0.0.1:${port}/?${new URLSearchParams({ proof, site, pass })}`);
}

/** @returns {Promise<void>} */
async function refresh() {
  const { provider, site, account, invited } = /** @type {Standing} */ (await ask("GET"));
  // The provider sends players back to the public URL, and a cookie must be waiting there.
  if (new URL(site).origin !== location.origin) return location.replace(`${site}sign-in?${query}`);
  find("#sign-out", HTMLElement).hidden = account === null;
  if (account === null) {
    show("Sign in to play", "The host of this server wants to know who comes in.", `Sign in with ${provider}`, () =>
      location.assign(`sign-in/start?${query}`),
    );
  } else if (!invited) {
    const detail = `You are signed in as ${account}. Ask the host to add that, or sign out and use another account.`;
    show("You are not on the guest list", detail, "Try again", refresh);
  } else if (query.has("port")) {
    const detail = `The Parlor program on this computer asks to play as ${account}.`;
    show("Back to the game", detail, "Let it in", () => handOver(site));
  } else if (query.has("next")) {
    const next = new URL(site + query.get("next"));
    location.replace(next.href.startsWith(site) ? next : site);
  } else {
    show("You are signed in", `Your account is ${account}.`, "Play", () => location.assign(site));
  }
}

find("#sign-out", HTMLButtonElement).addEventListener("click", () => {
  // Or the provider would sign the same account straight back in.
  query.set("another", "");
  ask("DELETE").then(refresh).catch(complain);
});
refresh().catch(complain);
