// The service worker. It keeps one whole build, and serves its page only when no server answers.

/**
 * The bundler fills this in. The page travels inside the worker, so it is never another build's.
 * @type {{hash: string, files: string[], page: string}}
 */
const BUILD = JSON.parse("{}");
/** Milliseconds that a server has to answer in. One on another network may never even refuse. */
const PATIENCE = 5000;
/** What a proxy says of a server that is gone. */
const GONE = [502, 503, 504];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
const family = `parlor ${scope} `;
const cacheName = family + BUILD.hash;

/** @returns {Promise<void>} */
async function keepBuild() {
  // With any file missing this fails, and the build before stays whole.
  await (await caches.open(cacheName)).addAll(BUILD.files.map((name) => `assets/${name}`));
  await worker.skipWaiting();
}

/** @returns {Promise<void>} */
async function dropOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @param {boolean} isRoom
 * @returns {Promise<Response>}
 */
async function visit(request, isRoom) {
  /** @type {Promise<undefined>} */
  const impatience = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const answer = await Promise.race([fetch(request).catch(() => undefined), impatience]);
  if (answer && !GONE.includes(answer.status)) return answer;
  if (isRoom) {
    const page = BUILD.page.replace("<html", "<html data-kept");
    // The server sends its policy with every file, so any kept one has it.
    const kept = await file(new Request(`assets/${BUILD.files[0]}`)).catch(() => undefined);
    const policy = kept?.headers.get("content-security-policy") ?? "";
    return new Response(page, { headers: { "content-type": "text/html; charset=utf-8", "content-security-policy": policy } });
  }
  const local = new URL(`r/000000${new URL(request.url).search}`, scope);
  local.searchParams.set("offline", "");
  return Response.redirect(local);
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function file(request) {
  const kept = await caches.match(request, { cacheName, ignoreVary: true }).catch(() => undefined);
  return kept ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  if (request.mode === "navigate" && /^(r\/[^/]+)?$/.test(path)) {
    event.respondWith(visit(request, path !== ""));
  } else if (BUILD.files.some((name) => path === `assets/${name}`)) {
    event.respondWith(file(request));
  }
});
