// Runs the mixer on the browser's audio thread, in an instance of the game's module of its own.

import "./text-codecs.js";
import { WorkletMixer, initSync } from "./parlor_web.js";

/** What a worklet's scope has, and a page's lacks. */
const { AudioWorkletProcessor, registerProcessor, sampleRate } =
  /** @type {{ AudioWorkletProcessor: new () => { port: MessagePort }, registerProcessor: Function, sampleRate: number }} */ (
    /** @type {unknown} */ (globalThis)
  );

class Processor extends AudioWorkletProcessor {
  /** @param {{ processorOptions: [WebAssembly.Module] }} options */
  constructor({ processorOptions: [module] }) {
    super();
    initSync({ module });
    this.mixer = new WorkletMixer(sampleRate);
    this.port.onmessage = ({ data }) => this.mixer.handle(data);
    this.port.postMessage("ready");
  }

  /**
   * @param {Float32Array[][]} _inputs
   * @param {Float32Array[][]} outputs
   * @returns {boolean} Whether to be called again.
   */
  process(_inputs, [[left, right]]) {
    this.mixer.fill(left, right);
    return true;
  }
}

registerProcessor("mixer", Processor);
