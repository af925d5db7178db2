// Runs tests that were built for bare wasm. They print nothing, and a failure is a trap with a stack.

import { readFile } from "node:fs/promises";

Error.stackTraceLimit = 40;
const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
