// The admin page: asks for the server's report each second, and carries out the host's orders.

import { showBans, showRooms, showTotals } from "./admin-report.js";
import { describe, find } from "./page.js";

/** @typedef {import("./admin-report.js").Report} Report */
/** @typedef {import("./admin-report.js").Room} Room */
/** @typedef {import("./admin-report.js").Client} Client */

const KEY = `parlor.admin ${location.pathname}`;
/** Milliseconds. */
const [ASK_EVERY, PATIENCE, NEWS_FOR] = [1000, 10_000, 6000];

const [main, unlock, pulse] = [find("main", HTMLElement), find("#unlock", HTMLFormElement), find("#pulse", HTMLElement)];
const search = find("#find", HTMLInputElement);
let token = "";
let newsTimer = 0;
/** @type {Report | undefined} */
let report;

/**
 * @param {string} text
 * @returns {void}
 */
function tell(text) {
  const news = find("#news", HTMLElement);
  news.textContent = text;
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => (news.textContent = ""), NEWS_FOR);
}

/**
 * Keeps the token for as long as this tab is open. With none, the page is locked.
 * @param {string} text
 * @returns {void}
 */
function useToken(text) {
  // A whole link may be pasted.
  token = text.replace(/^.*#token=/, "").trim();
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // Storage can be forbidden, and a reload then asks again.
  }
  unlock.hidden = token !== "";
  if (!token) main.hidden = true;
  pulse.hidden = find("#lock", HTMLElement).hidden = token === "";
}

/**
 * @param {string} method
 * @param {string} rest
 * @param {object} [body]
 * @returns {Promise<unknown>}
 */
async function ask(method, rest, body) {
  // A header cannot carry just any text, and no token has such text.
  const headers = { authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` };
  const signal = AbortSignal.timeout(PATIENCE);
  const response = await fetch(`api/admin${rest}`, { method, headers, signal, body: body && JSON.stringify(body) });
  if (response.status === 401) useToken("");
  const answer = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/**
 * @param {Promise<unknown>} asked
 * @param {string} done
 * @returns {Promise<boolean>} Whether it was.
 */
async function order(asked, done) {
  const failure = await asked.then(() => "", describe);
  tell(failure ? `That did not work: ${failure}.` : done);
  return !failure;
}

/**
 * @param {string} selector
 * @param {string} question
 * @returns {Promise<FormData | undefined>} What was filled in, if the host went ahead.
 */
async function confirmed(selector, question) {
  const dialog = find(selector, HTMLDialogElement);
  find("h2", HTMLElement, dialog).textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue ? new FormData(find("form", HTMLFormElement, dialog)) : undefined;
}

/**
 * @param {Room} room
 * @returns {Promise<void>}
 */
async function close({ code, name, public: isPublic }) {
  find("#close-room p", HTMLElement).textContent = isPublic
    ? "Everyone in it is sent out. It is a public room, so they can come back."
    : "Everyone in it is sent out, and the room is deleted with all that was saved in it. That cannot be undone.";
  if (await confirmed("#close-room", `Close ${name} (${code})?`)) {
    await order(ask("DELETE", `/rooms/${code}`), `Room ${code} is closed.`);
  }
}

/**
 * @param {Client} client
 * @returns {Promise<void>}
 */
async function ban({ name, player, address }) {
  const form = find("#ban-player form", HTMLFormElement);
  form.reset();
  const others = (report?.rooms ?? []).flatMap((room) => room.clients).filter((at) => at.address === address).length - 1;
  const shared = others > 0 ? `, and with it ${others} more here now` : "";
  find(".choice span", HTMLElement, form).textContent = `Their address, ${address}${shared}`;
  // A client with no key can be known only by its address.
  Object.assign(find("[name=player]", HTMLInputElement, form), { checked: !!player, disabled: !player });
  find("[name=address]", HTMLInputElement, form).checked = !player;
  const chosen = await confirmed("#ban-player", `Ban ${name}?`);
  if (!chosen) return;
  const targets = [chosen.has("player") && player, chosen.has("address") && address].filter(Boolean);
  if (targets.length === 0) return tell("Nobody is banned: choose their device, their address or both.");
  const asked = targets.map((target) => ask("POST", "/bans", { target, reason: chosen.get("reason") }));
  await order(Promise.all(asked), `${name} is banned.`);
}

/**
 * @param {string} selector
 * @param {(fields: Record<string, FormDataEntryValue>, form: HTMLFormElement) => unknown} handle
 * @returns {void}
 */
function onSubmit(selector, handle) {
  const form = find(selector, HTMLFormElement);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    /** @type {Record<string, FormDataEntryValue>} */
    const fields = {};
    new FormData(form).forEach((value, name) => (fields[name] = value));
    handle(fields, form);
  });
}

/** @returns {Promise<void>} */
async function refresh() {
  let trouble;
  try {
    const wanted = search.value.trim();
    const next = /** @type {Report} */ (await ask("GET", `?${new URLSearchParams({ find: wanted })}`));
    // After a restart every count begins again.
    const before = report && report.seconds < next.seconds ? report : undefined;
    report = next;
    showTotals(next, before);
    showRooms(next, before, wanted, { close, ban });
    showBans(next, (target) => order(ask("DELETE", `/bans/${target}`), "The ban is lifted."));
    main.hidden = token === "";
    trouble = next.trouble && "Storage fails";
    if (next.trouble) tell(`Sleeping rooms and bans are not shown: ${next.trouble}.`);
  } catch (error) {
    trouble = "No answer";
    tell(`That did not work: ${describe(error)}.`);
  }
  if (pulse.textContent !== (trouble || "Live")) pulse.textContent = trouble || "Live";
  pulse.classList.toggle("poor", Boolean(trouble));
}

/**
 * The token is in the link's fragment, which no request and so no proxy's log has. It leaves the
 * address at once, so that it is not shared with a picture of the page.
 * @returns {void}
 */
function readLink() {
  if (!location.hash.startsWith("#token=")) return;
  useToken(location.hash);
  history.replaceState(null, "", location.pathname);
}

onSubmit("#unlock", (fields, form) => {
  useToken(String(fields.token));
  form.reset();
});
onSubmit("#announce", async ({ text, room }, form) => {
  const asked = ask("POST", "/announcements", { text, room: room || null });
  if (await order(asked, "The announcement is made.")) find("input", HTMLInputElement, form).value = "";
});
onSubmit("#ban-address", async ({ address }, form) => {
  if (await order(ask("POST", "/bans", { target: address }), `${address} is banned.`)) form.reset();
});
find("#lock", HTMLElement).addEventListener("click", () => useToken(""));
addEventListener("hashchange", readLink);
try {
  useToken(sessionStorage.getItem(KEY) ?? "");
} catch {
  useToken("");
}
readLink();

for (;;) {
  const pause = new Promise((resolve) => setTimeout(resolve, ASK_EVERY));
  if (token) await refresh();
  await pause;
}
