// The admin page's figures: how they are written, and plots of their last readings.

import { find } from "./page.js";

/** @typedef {number | undefined} Reading Nothing where there was nothing to measure. */

/** The readings that a plot shows: two minutes' worth. */
const SPAN = 120;
/** It is drawn this wide at first, so that a new page has something to show. */
const FIRST_SPAN = 15;
const TONES = ["first", "second"];

/**
 * @param {number} number
 * @returns {string}
 */
const brief = (number) => String(Number(number < 10 ? number.toPrecision(2) : number.toFixed(0)));

/** @type {Record<"count" | "milliseconds" | "flow", (reading: number) => string>} */
export const WRITE = {
  count: String,
  milliseconds: (reading) => `${brief(reading)} ms`,
  flow: (bits) => (bits < 1e6 ? `${brief(bits / 1e3)} kbit/s` : `${brief(bits / 1e6)} Mbit/s`),
};

/**
 * The next of 1, 2, 5, 10 and so on, so that the scale seldom changes.
 * @param {number} most
 * @returns {number}
 */
function roundUp(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([1, 2, 5].find((step) => step * power >= most) ?? 10);
}

/** Lines in an SVG, with the newest reading on the right. */
export class Lines {
  /**
   * @param {Element} svg
   * @param {string[]} tones A class for each line.
   * @param {number} span
   * @param {number} least The lowest that the top of the scale may be.
   */
  constructor(svg, tones, span, least) {
    this.svg = svg;
    this.span = span;
    this.least = least;
    this.lines = tones.map((tone) => {
      const [area, line] = ["area", "line"].map((part) => {
        const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
        path.classList.add(part, tone);
        return svg.appendChild(path);
      });
      return { area, line, readings: /** @type {Reading[]} */ ([]) };
    });
  }

  /**
   * @param {Reading[]} readings One for each line.
   * @returns {number} The top of the scale.
   */
  add(readings) {
    this.lines.forEach((line, index) => (line.readings = [...line.readings, readings[index]].slice(-this.span)));
    const top = roundUp(Math.max(this.least, ...this.lines.flatMap((line) => line.readings.map((at) => at ?? 0))));
    const width = Math.max(FIRST_SPAN, this.lines[0].readings.length);
    this.svg.setAttribute("viewBox", `0 0 ${width - 1} 100`);
    for (const { area, line, readings } of this.lines) {
      /** @type {[number, string][][]} */
      const runs = [];
      readings.forEach((reading, index) => {
        if (reading === undefined) return;
        if (readings[index - 1] === undefined) runs.push([]);
        runs[runs.length - 1].push([width - readings.length + index, (100 - (100 * reading) / top).toFixed(1)]);
      });
      line.setAttribute("d", runs.map((run) => `M${run[0]}L${run.join(" ")}`).join(""));
      area.setAttribute("d", runs.map((run) => `M${run[0][0]},100L${run.join(" ")}V100Z`).join(""));
    }
    return top;
  }
}

/**
 * Adds a plot to the page.
 * @param {string} title
 * @param {string[]} names Of its lines.
 * @param {(reading: number) => string} write
 * @param {number} least
 * @returns {(...readings: Reading[]) => void} Shows the next reading of each line.
 */
export function plot(title, names, write, least) {
  const figure = document.importNode(find("#plot", HTMLTemplateElement).content, true);
  find("h2", HTMLElement, figure).textContent = title;
  const values = names.map((name, index) => {
    const pair = find("dl", HTMLElement, figure).appendChild(document.createElement("div"));
    Object.assign(pair.appendChild(document.createElement("dt")), { textContent: name, className: TONES[index] });
    return pair.appendChild(document.createElement("dd"));
  });
  const [svg, top] = [find("svg", SVGElement, figure), find(".top", HTMLElement, figure)];
  svg.ariaLabel = `${title} over the last two minutes`;
  const lines = new Lines(svg, TONES, SPAN, least);
  find("#plots", HTMLElement).append(figure);
  return (...readings) => {
    readings.forEach((reading, index) => (values[index].textContent = reading === undefined ? "–" : write(reading)));
    top.textContent = write(lines.add(readings));
  };
}
