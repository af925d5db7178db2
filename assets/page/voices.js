// Speech: the microphone to Opus, and Opus to samples.

import { LACK, Lease, bytesOf, close, refusal } from "./devices.js";

/** @typedef {import("./studio.js").Sink} Sink */

const OPUS = { codec: "opus", sampleRate: 48000, numberOfChannels: 1 };
/** Microseconds in a frame. */
const FRAME = 20000;

export class Microphone {
  /** @param {Sink} sink */
  constructor(sink) {
    this.sink = sink;
    this.lease = new Lease();
  }

  /**
   * @param {string | undefined} name With none, it is closed.
   * @returns {Promise<void>}
   */
  async listen(name) {
    this.lease.end();
    if (name === undefined) return;
    const lease = (this.lease = new Lease());
    const fail = (/** @type {unknown} */ error) => lease.end() && this.sink.deaf(refusal(error));
    await this.open(name, lease, fail).catch(fail);
  }

  /**
   * @param {string} name
   * @param {Lease} lease
   * @param {(error: unknown) => unknown} fail
   * @returns {Promise<void>}
   */
  async open(name, lease, fail) {
    if (!navigator.mediaDevices || !("AudioEncoder" in globalThis)) throw new Error(LACK);
    const inputs = async () => (await navigator.mediaDevices.enumerateDevices()).filter(({ kind, label }) => kind === "audioinput" && label);
    const chosen = (await inputs()).find(({ label }) => label === name);
    const audio = { echoCancellation: true, noiseSuppression: true, autoGainControl: true, channelCount: 1 };
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { ...audio, deviceId: chosen && { exact: chosen.deviceId } } });
    const [track] = stream.getTracks();
    lease.hold(() => track.stop());
    track.onended = () => fail(new Error("it has stopped, or been unplugged"));

    /** @type {Float32Array[]} */
    const frames = [];
    const encoder = new AudioEncoder({ output: (chunk) => this.sink.speak(frames.shift() ?? new Float32Array(), bytesOf(chunk)), error: fail });
    const opus = { application: "voip", frameDuration: FRAME };
    encoder.configure({ ...OPUS, bitrate: 24000, opus });
    const context = new AudioContext();
    lease.hold(() => [close(encoder), context.close()]);
    await context.audioWorklet.addModule(new URL("framer.js", import.meta.url));
    const framer = new AudioWorkletNode(context, "framer", { channelCount: 1, channelCountMode: "explicit" });
    let timestamp = 0;
    framer.port.onmessage = ({ data }) => {
      if (lease.isOver) return;
      const frame = new AudioData({ ...OPUS, format: "f32-planar", numberOfFrames: data.length, timestamp, data });
      timestamp += FRAME;
      frames.push(data);
      encoder.encode(frame);
      frame.close();
    };
    // Its output is silence, and some browsers run only what leads to the speakers.
    context.createMediaStreamSource(stream).connect(framer).connect(context.destination);
    context.resume().catch(fail);
    const names = (await inputs()).map(({ label }) => label);
    if (!lease.isOver) this.sink.listening(names);
  }
}

export class Ears {
  /** @param {Sink} sink */
  constructor(sink) {
    this.sink = sink;
    /** @type {Map<number, { decoder: AudioDecoder, numbers: number[], timestamp: number }>} */
    this.speakers = new Map();
    this.hasComplained = false;
  }

  /**
   * @param {number} seat
   * @param {number} number
   * @param {Uint8Array} data
   * @returns {void}
   */
  hear(seat, number, data) {
    if (!("AudioDecoder" in globalThis)) {
      if (!this.hasComplained) this.sink.lacks(`Voices cannot be heard: ${LACK}.`);
      return void (this.hasComplained = true);
    }
    let speaker = this.speakers.get(seat);
    if (!speaker || speaker.decoder.state === "closed") {
      /** @type {number[]} */
      const numbers = [];
      const output = (/** @type {AudioData} */ audio) => {
        const samples = new Float32Array(audio.numberOfFrames);
        audio.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
        audio.close();
        this.sink.heard(seat, numbers.shift() ?? 0, samples);
      };
      speaker = { decoder: new AudioDecoder({ output, error: () => {} }), numbers, timestamp: 0 };
      speaker.decoder.configure(OPUS);
      this.speakers.set(seat, speaker);
    }
    speaker.numbers.push(number);
    speaker.decoder.decode(new EncodedAudioChunk({ type: "key", timestamp: (speaker.timestamp += FRAME), data }));
  }

  /**
   * @param {number} seat
   * @returns {void}
   */
  forget(seat) {
    close(this.speakers.get(seat)?.decoder);
    this.speakers.delete(seat);
  }
}
