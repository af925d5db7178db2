// Reloads the page, once, when its server has another build than the page's own.
//
// It imports nothing, and a server gives its own copy under any build's name. So it runs even in
// a stale page whose other files are gone.

const KEY = "parlor.reloaded-for";
/** Milliseconds that a page must have lived to reload, where it cannot note that it has. */
const YOUNG = 60_000;

const own = new URL(import.meta.url).pathname.split(".").at(-2);

/**
 * A cache that keeps serving the old page must not cause a reload without end.
 * @param {string} build
 * @returns {boolean}
 */
function isFirstAttempt(build) {
  try {
    const before = sessionStorage.getItem(KEY);
    sessionStorage.setItem(KEY, build);
    return before !== build;
  } catch {
    return performance.now() > YOUNG;
  }
}

/** @returns {Promise<void>} */
async function compare() {
  try {
    const { web } = await (await fetch(new URL("../api/build", import.meta.url))).json();
    if (typeof web === "string" && web !== own && isFirstAttempt(web)) location.reload();
  } catch {
    // With no server there is no upgrade. The next link that opens asks again.
  }
}

// The game sends this whenever a link opens, and when it cannot start.
addEventListener("parlor-server", compare);
if (!document.documentElement.hasAttribute("data-kept")) await compare();

export {};
