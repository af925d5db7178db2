// Shows the server's report on the admin page. Its counts only grow, so a rate comes of two reports.

import { Lines, WRITE, plot } from "./admin-plots.js";
import { find } from "./page.js";

/**
 * @typedef {{sent_bytes: number, received_bytes: number}} Traffic
 * @typedef {Traffic & {connection: number, name: string, game: string, owner: boolean, spectator: boolean,
 *   player: string | null, account: string | null, address: string, transport: string, ping_ms: number | null}} Client
 * @typedef {{code: string, name: string, game: string, public: boolean, listed: boolean, locked: boolean,
 *   password: boolean, players: number, capacity: number, ticks: number, tick_seconds: number, clients: Client[],
 *   server: string | null}} Room
 * @typedef {{target: string, name: string | null, reason: string, made: number}} Ban
 * @typedef {Traffic & {seconds: number, room_count: number, rooms: Room[], bans: Ban[], trouble: string | null}} Report
 */

const TRANSPORTS = new Map([
  ["quic", "QUIC"],
  ["webtransport", "WebTransport"],
  ["websocket", "WebSocket"],
]);

const plots = {
  players: plot("In play", ["players", "rooms"], WRITE.count, 5),
  ping: plot("Ping", ["median", "worst"], WRITE.milliseconds, 10),
  flow: plot("Bandwidth", ["out", "in"], WRITE.flow, 1e5),
  tick: plot("Tick time", ["mean", "slowest"], WRITE.milliseconds, 1),
};
/** @type {WeakMap<Element, Lines>} */
const pings = new WeakMap();

/**
 * Leaves text that is right alone, so that it can be selected.
 * @param {ParentNode} within
 * @param {string} selector
 * @param {...(string | null | undefined | false)} parts
 * @returns {void}
 */
function write(within, selector, ...parts) {
  const [element, text] = [find(selector, HTMLElement, within), parts.filter(Boolean).join(" · ")];
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives a list one child for each item. A child stays with its item, and so does the focus.
 * @template T
 * @param {Element} list
 * @param {T[]} items
 * @param {(item: T) => unknown} keyOf
 * @param {string} template
 * @param {(element: HTMLElement, item: T) => void} fill
 * @returns {void}
 */
function match(list, items, keyOf, template, fill) {
  const [keys, kept] = [items.map((item) => String(keyOf(item))), new Map()];
  const wanted = new Set(keys);
  for (const child of Array.from(list.querySelectorAll(":scope > [data-key]"))) {
    const key = child.getAttribute("data-key") ?? "";
    if (wanted.has(key)) kept.set(key, child);
    else child.remove();
  }
  let place = list.querySelector(":scope > [data-key]");
  items.forEach((item, index) => {
    const element = kept.get(keys[index]) ?? document.importNode(find(template, HTMLTemplateElement).content, true).children[0];
    element.dataset.key = keys[index];
    if (element === place) place = element.nextElementSibling;
    else list.insertBefore(element, place);
    fill(element, item);
  });
}

/**
 * @param {ParentNode} within
 * @param {string} label
 * @param {() => unknown} action
 * @returns {void}
 */
function arm(within, label, action) {
  Object.assign(find("button", HTMLButtonElement, within), { ariaLabel: label, onclick: action });
}

/**
 * Bits a second, out and in.
 * @param {Traffic} now
 * @param {Traffic | undefined} before
 * @param {number} seconds
 * @returns {(number | undefined)[]}
 */
function flows(now, before, seconds) {
  const keys = /** @type {const} */ (["sent_bytes", "received_bytes"]);
  return keys.map((key) => before && (8 * (now[key] - before[key])) / seconds);
}

/**
 * The milliseconds that each of a room's ticks has taken since the report before.
 * @param {Room} room
 * @param {Report | undefined} before
 * @returns {number | undefined}
 */
function tickTime(room, before) {
  const was = room.ticks ? before?.rooms.find(({ code }) => code === room.code) : undefined;
  if (!was || room.ticks <= was.ticks) return undefined;
  return (1000 * (room.tick_seconds - was.tick_seconds)) / (room.ticks - was.ticks);
}

/**
 * @param {Report} report
 * @param {Report | undefined} before
 * @returns {void}
 */
export function showTotals(report, before) {
  const sum = (/** @type {number[]} */ numbers) => numbers.reduce((total, number) => total + number, 0);
  const busy = report.rooms.filter((room) => room.players > 0 && !room.server);
  const trips = busy.flatMap((room) => room.clients.flatMap((client) => client.ping_ms ?? [])).sort((a, b) => a - b);
  const ticks = busy.flatMap((room) => tickTime(room, before) ?? []).sort((a, b) => a - b);
  plots.players(sum(busy.map((room) => room.players)), busy.length);
  plots.ping(trips[trips.length >> 1], trips.at(-1));
  plots.flow(...flows(report, before, report.seconds - (before?.seconds ?? 0)));
  plots.tick(ticks.length ? sum(ticks) / ticks.length : undefined, ticks.at(-1));
  match(find("#announce select", HTMLElement), busy, (room) => room.code, "#audience", (option, room) => {
    option.setAttribute("value", room.code);
    if (!option.textContent) option.textContent = `${room.name} (${room.code})`;
  });
}

/**
 * @param {HTMLElement} row
 * @param {Client} client
 * @param {(number | undefined)[]} flow
 * @returns {void}
 */
function showClient(row, client, [out, back]) {
  write(row, ".name", client.name);
  write(row, ".account", client.account, client.owner && "owner", client.spectator && "watching", client.game);
  write(row, ".tag", TRANSPORTS.get(client.transport));
  find(".tag", HTMLElement, row).classList.toggle("poor", client.transport === "websocket");
  write(row, ".address", client.address);
  write(row, ".ping span", client.ping_ms === null ? "–" : WRITE.milliseconds(client.ping_ms));
  write(row, ".flow", out !== undefined && `${WRITE.flow(out)} out`, back !== undefined && `${WRITE.flow(back)} in`);
  const line = pings.get(row) ?? new Lines(find("svg", SVGElement, row), ["first"], 30, 10);
  pings.set(row, line);
  line.add([client.ping_ms ?? undefined]);
}

/**
 * @param {Report} report
 * @param {Report | undefined} before
 * @param {string} wanted
 * @param {{close: (room: Room) => unknown, ban: (client: Client) => unknown}} actions
 * @returns {void}
 */
export function showRooms(report, before, wanted, actions) {
  const earlier = new Map(before?.rooms.flatMap((room) => room.clients.map((client) => [client.connection, client])));
  const fits = (/** @type {Room} */ room) =>
    [room.code, room.name, room.game].some((text) => text.toLowerCase().includes(wanted.toLowerCase()));
  // Not by how busy they are, or a button would move from under a finger.
  const rooms = report.rooms.filter(fits).sort((a, b) => Math.sign(b.players) - Math.sign(a.players));
  write(document, "#room-count", rooms.length < report.room_count && `${rooms.length} shown`, `${report.room_count} in all`);
  match(find("#rooms", HTMLElement), rooms, (room) => room.code, "#room", (card, room) => {
    const tick = tickTime(room, before);
    const elsewhere = find(".elsewhere", HTMLAnchorElement, card);
    Object.assign(elsewhere, { hidden: !room.server, href: `${room.server}/admin` });
    write(card, ".elsewhere", room.server && `Its players are shown at ${new URL(room.server).host}`);
    card.classList.toggle("vacant", room.players === 0);
    write(card, ".name", room.name);
    write(card, ".code", room.code);
    find(".code", HTMLAnchorElement, card).href = `r/${room.code}`;
    write(
      card,
      ".facts",
      room.game,
      `${room.players} of ${room.capacity} seats`,
      room.public ? "public" : room.listed ? "listed" : "private",
      room.locked && "locked",
      room.password && "password",
      tick !== undefined && `${WRITE.milliseconds(tick)} a tick`,
    );
    arm(card, `Close room ${room.code}`, () => actions.close(room));
    find("button", HTMLElement, card).hidden = room.public && room.players === 0;
    match(find("ul", HTMLElement, card), room.clients, (client) => client.connection, "#player", (row, client) => {
      showClient(row, client, flows(client, earlier.get(client.connection), report.seconds - (before?.seconds ?? 0)));
      arm(row, `Ban ${client.name}`, () => actions.ban(client));
    });
  });
}

/**
 * @param {Report} report
 * @param {(target: string) => unknown} lift
 * @returns {void}
 */
export function showBans({ bans }, lift) {
  write(document, "#ban-count", bans.length ? `${bans.length} in all` : "none");
  match(find("#bans", HTMLElement), bans, (ban) => ban.target, "#ban", (row, { target, name, reason, made }) => {
    const date = new Date(made * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    write(row, ".name", name ?? target);
    write(row, "small", /[.:]/.test(target) ? "address" : "device", date, reason);
    arm(row, `Lift the ban on ${name ?? target}`, () => lift(target));
  });
}
