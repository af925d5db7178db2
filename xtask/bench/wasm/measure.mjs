// Runs trials in wasm, and prints their results as a line of JSON.
//
// usage: node measure.mjs MODULE golf SHOTS FRAMES
//        node measure.mjs MODULE avatars PEOPLE FRAMES

import { readFileSync } from "node:fs";

const [file, kind, count, frames] = process.argv.slice(2);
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
if (kind === "golf") {
  // First, since a player meets it before the engine has optimised anything.
  const build = milliseconds(exported("golf_build"));
  const hash = BigInt.asUintN(64, exported("golf_shots")(Number(count)));
  const rolling = milliseconds(() => exported("golf_frames")(Number(frames)));
  console.log(`{"hash": ${hash}, "build": ${build}, "rolling": ${rolling}}`);
} else {
  console.log(milliseconds(() => exported("crowd_frames")(Number(count), Number(frames))));
}
