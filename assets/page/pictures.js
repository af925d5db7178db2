// Shared pictures: a camera or a screen to H.264, and H.264 to pixels.

import { LACK, Lease, bytesOf, close, refusal } from "./devices.js";

/** @typedef {import("./studio.js").Sink} Sink */

/** Constrained baseline, which the native client decodes too. */
const CODEC = "avc1.42e01f";
/** @type {VideoColorSpaceInit} Encoders turn pixels into this, and do not say so in the stream. */
const COLOURS = { matrix: "smpte170m", primaries: "bt709", transfer: "iec61966-2-1", fullRange: false };
const FEEDS = {
  Camera: { width: 640, height: 360, framerate: 15, bitrate: 500000 },
  Screen: { width: 960, height: 540, framerate: 10, bitrate: 1200000 },
};
/** The protocol's limits. */
const [MOST_WIDTH, MOST_HEIGHT] = [1280, 720];

/** @type {CanvasRenderingContext2D | null} */
let easel = null;

/**
 * @param {CanvasImageSource} source
 * @param {number} width
 * @param {number} height
 * @returns {Uint8ClampedArray}
 */
function pixels(source, width, height) {
  easel ??= document.createElement("canvas").getContext("2d", { alpha: false, willReadFrequently: true });
  if (!easel) return new Uint8ClampedArray();
  if (easel.canvas.width < width || easel.canvas.height < height) Object.assign(easel.canvas, { width: MOST_WIDTH, height: MOST_HEIGHT });
  easel.drawImage(source, 0, 0, width, height);
  return easel.getImageData(0, 0, width, height).data;
}

export class Camera {
  /** @param {Sink} sink */
  constructor(sink) {
    this.sink = sink;
    this.lease = new Lease();
    /** @type {((key: boolean) => boolean) | undefined} Says whether there was a picture to encode. */
    this.encode = undefined;
  }

  /**
   * @param {keyof FEEDS | undefined} feed With none, it stops.
   * @returns {Promise<void>}
   */
  async share(feed) {
    this.lease.end();
    if (!feed) return;
    const lease = (this.lease = new Lease());
    const fail = (/** @type {unknown} */ error) => lease.end() && this.sink.unshared(refusal(error));
    await this.open(feed, lease, fail).catch(fail);
  }

  /**
   * @param {keyof FEEDS} feed
   * @param {Lease} lease
   * @param {(error: unknown) => unknown} fail
   * @returns {Promise<void>}
   */
  async open(feed, lease, fail) {
    const most = FEEDS[feed];
    const wish = { video: { width: most.width, height: most.height, frameRate: most.framerate } };
    const stream = await navigator.mediaDevices[feed === "Camera" ? "getUserMedia" : "getDisplayMedia"](wish);
    const [track] = stream.getTracks();
    lease.hold(() => track.stop());
    track.onended = () => lease.end() && this.sink.unshared();
    const video = Object.assign(document.createElement("video"), { srcObject: stream, muted: true, playsInline: true });
    await video.play();
    const encoder = new VideoEncoder({ output: (chunk) => this.sink.encoded(chunk.type === "key", bytesOf(chunk)), error: fail });
    lease.hold(() => [close(encoder), (this.encode = undefined)]);
    let size = "";
    this.encode = (key) => {
      const scale = Math.min(most.width / video.videoWidth, most.height / video.videoHeight, 1);
      // A native decoder's quickest way to pixels takes eight at a time.
      const [width, height] = [Math.round((video.videoWidth * scale) / 8) * 8, Math.round((video.videoHeight * scale) / 2) * 2];
      if (!width || !height) return false;
      const isNew = size !== (size = `${width} ${height}`);
      if (isNew) encoder.configure({ ...most, codec: CODEC, width, height, latencyMode: "realtime", avc: { format: "annexb" } });
      const bytes = pixels(video, width, height);
      const frame = new VideoFrame(bytes, { format: "RGBX", codedWidth: width, codedHeight: height, timestamp: performance.now() * 1000 });
      encoder.encode(frame, { keyFrame: key || isNew });
      frame.close();
      this.sink.preview(width, bytes);
      return true;
    };
    this.sink.sharing();
  }

  /**
   * @param {boolean} key
   * @returns {void}
   */
  capture(key) {
    if (!this.encode?.(key)) this.sink.encoded(false, new Uint8Array());
  }
}

export class Projectors {
  /** @param {Sink} sink */
  constructor(sink) {
    this.sink = sink;
    /** @type {Map<number, VideoDecoder>} */
    this.decoders = new Map();
    this.hasComplained = false;
  }

  /**
   * @param {number} seat
   * @param {number} number
   * @param {boolean} key
   * @param {Uint8Array} data
   * @returns {void}
   */
  watch(seat, number, key, data) {
    if (!("VideoDecoder" in globalThis)) {
      if (!this.hasComplained) this.sink.lacks(`Shared pictures cannot be shown: ${LACK}.`);
      return void (this.hasComplained = true);
    }
    const lost = () => {
      this.forget(seat);
      this.sink.seen(seat, number, 0, []);
    };
    const output = (/** @type {VideoFrame} */ frame) => {
      const { displayWidth: width, displayHeight: height, timestamp } = frame;
      const bytes = width <= MOST_WIDTH && height <= MOST_HEIGHT ? pixels(frame, width, height) : [];
      frame.close();
      this.sink.seen(seat, timestamp, width, bytes);
    };
    try {
      const decoder = this.decoders.get(seat) ?? new VideoDecoder({ output, error: lost });
      this.decoders.set(seat, decoder);
      if (decoder.state === "unconfigured") decoder.configure({ codec: CODEC, colorSpace: COLOURS, optimizeForLatency: true });
      decoder.decode(new EncodedVideoChunk({ type: key ? "key" : "delta", timestamp: number, data }));
    } catch {
      lost();
    }
  }

  /**
   * @param {number} seat
   * @returns {void}
   */
  forget(seat) {
    close(this.decoders.get(seat));
    this.decoders.delete(seat);
  }
}
