// What the pages use of the bindings that wasm-bindgen writes for xr-client/web.

export default function init(): Promise<unknown>;
export function play(worker: string): Promise<object>;
