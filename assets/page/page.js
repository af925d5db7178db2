// What both pages need: their elements, and what this browser remembers of the player.

const KEY = "parlor.settings";
const VERSION = 1;

/**
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @returns {Record<string, unknown>} */
function load() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    // Storage can be forbidden, and play goes on without it.
    return {};
  }
}

/** @returns {string} */
export function savedName() {
  const { name } = load();
  return typeof name === "string" ? name : "";
}

/**
 * @param {string} name
 * @returns {void}
 */
export function saveName(name) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...load(), name }));
  } catch (error) {
    console.warn(`the name is not remembered: ${describe(error)}`);
  }
}
