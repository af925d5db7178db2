// The game's way to the browser's microphone, camera, codecs and fonts. `xr-client/web/src/media.rs` is the other end.

import { brush } from "./brush.js";
import { Chat } from "./chat.js";
import { Camera, Projectors } from "./pictures.js";
import { Ears, Microphone } from "./voices.js";

/**
 * @typedef {object} Sink
 * @property {(devices: string[]) => void} listening
 * @property {(cause: string) => void} deaf
 * @property {(samples: Float32Array, frame: Uint8Array) => void} speak
 * @property {(seat: number, number: number, samples: Float32Array) => void} heard
 * @property {(seat: number, number: number, width: number, bytes: ArrayLike<number>) => void} seen
 * @property {() => void} sharing
 * @property {(cause?: string) => void} unshared
 * @property {(width: number, bytes: ArrayLike<number>) => void} preview
 * @property {(key: boolean, bytes: Uint8Array) => void} encoded
 * @property {(text: string) => boolean} say
 * @property {(text: string) => void} lacks
 */

/**
 * @param {Sink} sink
 * @returns {object}
 */
export function openStudio(sink) {
  const [microphone, ears, chat] = [new Microphone(sink), new Ears(sink), new Chat(sink)];
  const [camera, projectors] = [new Camera(sink), new Projectors(sink)];
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const orders = {
    listen: (name) => microphone.listen(name),
    hear: (seat, number, frame) => ears.hear(seat, number, frame),
    watch: (seat, number, key, frame) => projectors.watch(seat, number, key, frame),
    forget: (seat) => [ears, projectors].forEach((decoders) => decoders.forget(seat)),
    share: (feed) => camera.share(feed),
    capture: (key) => camera.capture(key),
    write: () => chat.open(),
  };
  const devices = "VideoEncoder" in globalThis ? navigator.mediaDevices : undefined;
  return {
    brush,
    feeds: { Camera: devices?.getUserMedia, Screen: devices?.getDisplayMedia },
    // The game is busy until this has returned.
    order: (/** @type {string} */ name, /** @type {unknown[]} */ ...values) => queueMicrotask(() => orders[name](...values)),
  };
}
