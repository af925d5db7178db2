// What the microphone and the camera have in common.

import { describe } from "./page.js";

/** Browsers offer neither devices nor codecs to a page on plain HTTP. */
export const LACK = isSecureContext ? "this browser has no WebCodecs" : "the browser allows it only over HTTPS";

/**
 * Why a device could not be opened, in words for the player.
 * @param {unknown} error
 * @returns {string}
 */
export function refusal(error) {
  /** @type {Record<string, string>} */
  const causes = {
    NotAllowedError: "it was not allowed; the browser’s settings for this site can change that",
    NotFoundError: "none is plugged in",
    NotReadableError: "another program is using it",
  };
  return (error instanceof Error && causes[error.name]) || describe(error);
}

/**
 * @param {EncodedAudioChunk | EncodedVideoChunk} chunk
 * @returns {Uint8Array}
 */
export function bytesOf(chunk) {
  const bytes = new Uint8Array(chunk.byteLength);
  chunk.copyTo(bytes);
  return bytes;
}

/**
 * A codec that has failed is closed already, and throws if it is told again.
 * @param {{ state: string, close(): void } | undefined} codec
 * @returns {void}
 */
export function close(codec) {
  if (codec && codec.state !== "closed") codec.close();
}

/** What a device holds while it is open. A player may turn it off while the browser is still asking them. */
export class Lease {
  constructor() {
    /** @type {(() => unknown)[]} */
    this.endings = [];
    this.isOver = false;
  }

  /**
   * @param {() => unknown} ending
   * @returns {void}
   */
  hold(ending) {
    if (!this.isOver) return void this.endings.push(ending);
    ending();
    throw new Error("it is no longer wanted");
  }

  /** @returns {boolean} Whether it was still running. */
  end() {
    const wasRunning = !this.isOver;
    this.isOver = true;
    for (const ending of this.endings.splice(0)) ending();
    return wasRunning;
  }
}
