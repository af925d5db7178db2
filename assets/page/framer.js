// Cuts the microphone into frames of 20 ms at 48 kHz, on the browser's audio thread.

/** What a worklet's scope has, and a page's lacks. */
const scope = /** @type {{ AudioWorkletProcessor: new () => { port: MessagePort }, registerProcessor: Function, sampleRate: number }} */ (
  /** @type {unknown} */ (globalThis)
);

class Framer extends scope.AudioWorkletProcessor {
  frame = new Float32Array(960);
  filled = 0;
  /** The sample before, and how far past it the next one at our rate lies. */
  before = 0;
  along = 1;

  /**
   * @param {Float32Array[][]} inputs
   * @returns {boolean} Whether to be called again.
   */
  process([[samples = new Float32Array()]]) {
    for (const sample of samples) {
      for (; this.along <= 1; this.along += scope.sampleRate / 48000) {
        this.frame[this.filled] = this.before + (sample - this.before) * this.along;
        this.filled = (this.filled + 1) % this.frame.length;
        if (this.filled === 0) this.port.postMessage(this.frame);
      }
      this.before = sample;
      this.along -= 1;
    }
    return true;
  }
}

scope.registerProcessor("framer", Framer);

export {};
