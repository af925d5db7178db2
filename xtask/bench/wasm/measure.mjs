// Runs golf's trials in wasm, and prints their hash and their times as a line of JSON.
//
// usage: node measure.mjs MODULE SHOTS FRAMES

import { readFileSync } from "node:fs";

const [file, shots, frames] = process.argv.slice(2);
// The trials call none of the glue that the module imports.
const unused = new Proxy({}, { get: (_, name) => () => console.error(`${name} was called`) });
const { instance } = await WebAssembly.instantiate(readFileSync(file), new Proxy({}, { get: () => unused }));

function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

// Before its glue is made, a module's exports have a hash after their names.
const exported = (name) => Object.entries(instance.exports).find(([key]) => key.startsWith(name))[1];
const [golf_build, golf_shots, golf_frames] = ["golf_build", "golf_shots", "golf_frames"].map(exported);
// First, since a player meets it before the engine has optimised anything.
const build = milliseconds(golf_build);
const hash = BigInt.asUintN(64, golf_shots(Number(shots)));
const rolling = milliseconds(() => golf_frames(Number(frames)));
console.log(`{"hash": ${hash}, "build": ${build}, "rolling": ${rolling}}`);
