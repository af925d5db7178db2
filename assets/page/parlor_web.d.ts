// What the pages use of the bindings that wasm-bindgen writes for xr-client/web.

export default function init(options: { module_or_path: Promise<Response> }): Promise<unknown>;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function play(worker: string, worklet: string, studio: (sink: import("./studio.js").Sink) => object): Promise<object>;
export class WorkletMixer {
  constructor(rate: number);
  handle(order: Uint8Array): void;
  fill(left: Float32Array, right: Float32Array): void;
}
