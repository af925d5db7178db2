// Loads the game into a room's page, or says why it cannot.

import { describe, find } from "./page.js";
import init, { play } from "./parlor_web.js";
import { openStudio } from "./studio.js";

/**
 * The script of a local room's worker, and of those that do chores. It is fetched now, since it is wanted when the server is gone.
 * @returns {Promise<string>}
 */
async function workerAddress() {
  const bindings = await fetch(new URL("parlor_web.js", import.meta.url));
  const start = "\nonmessage = ({ data }) => { onmessage = null; initSync({ module: data }); (name ? serveChores : serveRoom)(); };";
  return URL.createObjectURL(new Blob([await bindings.text(), start], { type: "text/javascript" }));
}

const progress = find("#progress", HTMLProgressElement);

/**
 * The game's module, which moves the bar as it comes. It is compiled meanwhile.
 * @returns {Promise<Response>}
 */
async function fetchModule() {
  const response = await fetch(new URL("parlor_web_bg.wasm", import.meta.url));
  const reader = response.clone().body?.getReader();
  const follow = async () => {
    for (let part; (part = (await reader?.read())?.value); ) progress.value += part.length;
  };
  // A fetch that breaks off fails the compiling too, which tells of it.
  follow().catch(() => {});
  return response;
}

const tryAgain = find("#try-again", HTMLButtonElement);
tryAgain.addEventListener("click", () => location.reload());
// Space and Enter belong to the game again once a button has been clicked.
addEventListener("click", ({ target, detail }) => {
  if (target instanceof HTMLButtonElement && detail > 0) target.blur();
});

// A certificate for a bare address is self-made, and Safari may then refuse the WebSocket alone.
find("#plain", HTMLElement).hidden = location.protocol !== "https:" || !/^[\d.]+$|^\[/.test(location.hostname);
find("#plain a", HTMLAnchorElement).href = location.href.replace(/^https:/, "http:");

const fullScreen = find("#full-screen", HTMLButtonElement);
const offerFullScreen = () => {
  const filled = document.fullscreenElement || matchMedia("(display-mode: fullscreen)").matches;
  fullScreen.hidden = !document.fullscreenEnabled || Boolean(filled);
};
offerFullScreen();
for (const name of ["fullscreenchange", "resize"]) addEventListener(name, offerFullScreen);
fullScreen.addEventListener("click", () => {
  // A browser that refuses will refuse again.
  document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(() => fullScreen.remove());
});

try {
  const [worker] = await Promise.all([workerAddress(), init({ module_or_path: fetchModule() })]);
  const worklet = new URL("worklet.js", import.meta.url).href;
  Object.assign(globalThis, { parlor: await play(worker, worklet, openStudio) });
} catch (error) {
  find("#headline", HTMLElement).textContent = "Parlor cannot start";
  find("#detail", HTMLElement).textContent = describe(error);
  tryAgain.hidden = false;
  dispatchEvent(new Event("parlor-server"));
}
progress.remove();
// Only now, so that no file is fetched twice at once.
import("./install.js").catch(console.info);
