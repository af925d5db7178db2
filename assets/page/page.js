// What both pages need: their elements, and what this browser remembers of the player.

const KEY = "parlor.settings";
/** The stored settings are TOML, with a setting on each line. Its strings are JSON's. */
const NAME_LINE = /^name = (".*")$/m;

/**
 * @template {Element} T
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

/** @returns {string} */
export function savedName() {
  try {
    return JSON.parse(localStorage.getItem(KEY)?.match(NAME_LINE)?.[1] ?? '""');
  } catch {
    // Storage can be forbidden, and play goes on without it.
    return "";
  }
}

/**
 * @param {string} name
 * @returns {void}
 */
export function saveName(name) {
  try {
    const [text, line] = [localStorage.getItem(KEY) ?? "version = 1\n", `name = ${JSON.stringify(name)}`];
    localStorage.setItem(KEY, NAME_LINE.test(text) ? text.replace(NAME_LINE, () => line) : `${text}${line}\n`);
  } catch (error) {
    console.warn(`the name is not remembered: ${describe(error)}`);
  }
}
