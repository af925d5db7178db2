// Keeps Parlor for play with no network, where the browser allows a service worker.

/** Milliseconds between a kept page's looks for its server. */
const LOOK_EVERY = 3000;

/**
 * A page that the worker served may be older than the server. Once the server is back, and the
 * player is not in a local room, it gives way to the newer one.
 * @param {ServiceWorkerContainer} workers
 * @returns {Promise<void>}
 */
async function giveWayToUpgrade(workers) {
  const [registration, served] = [await workers.ready, workers.controller];
  for (let heard = false; ; ) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY));
    if (Reflect.get(globalThis, "parlor")?.state().link === "local") continue;
    if (workers.controller !== served) return location.reload();
    heard ||= await registration.update().then(Boolean, () => false);
  }
}

try {
  if (document.documentElement.hasAttribute("data-kept")) {
    await giveWayToUpgrade(navigator.serviceWorker);
  } else {
    await navigator.serviceWorker.register(new URL("../offline.js", import.meta.url));
  }
} catch (error) {
  // Plain HTTP, a self-made certificate and private windows all end here, and play goes on.
  console.info(`Parlor is not kept for play with no network: ${error}`);
}

export {};
