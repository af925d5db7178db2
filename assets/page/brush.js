// Draws the letters that the game's own font lacks, with the browser's fonts.

/** Pixels, which the game's atlas of letters has room for. */
const LARGEST = 1024;

/** @type {CanvasRenderingContext2D | null} */
let paper = null;

/**
 * @param {string} text A letter, or a word whose letters join.
 * @param {number} size Pixels.
 * @returns {{ bytes: Uint8ClampedArray, width: number, left: number, top: number, advance: number } | undefined}
 */
export function brush(text, size) {
  paper ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!paper) return undefined;
  const style = { font: `${size * 0.92}px sans-serif`, fillStyle: "white", direction: "ltr" };
  const ink = Object.assign(paper, style).measureText(text);
  // Marks can be stacked on a letter without end.
  const [ascent, descent] = [Math.min(ink.actualBoundingBoxAscent, size * 2), Math.min(ink.actualBoundingBoxDescent, size)];
  const [left, top] = [ink.actualBoundingBoxLeft, ascent].map((reach) => Math.ceil(reach) + 1);
  const [width, height] = [left + ink.actualBoundingBoxRight, top + descent].map((side) =>
    Math.max(1, Math.min(Math.ceil(side) + 1, LARGEST)),
  );
  // A new size clears the canvas, and its style.
  Object.assign(paper.canvas, { width, height });
  Object.assign(paper, style).fillText(text, left, top);
  return { bytes: paper.getImageData(0, 0, width, height).data, width, left: -left, top: -top, advance: ink.width };
}
