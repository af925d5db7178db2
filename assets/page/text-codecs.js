// A worklet has no text codecs, and the bindings make both as they load. Only a panic would use them.

class Decoder {
  /**
   * @param {Uint8Array} bytes
   * @returns {string}
   */
  decode(bytes = new Uint8Array()) {
    return String.fromCharCode(...bytes);
  }
}

class Encoder {
  /**
   * @param {string} text
   * @returns {Uint8Array}
   */
  encode(text) {
    return Uint8Array.from(text, (letter) => Math.min(letter.charCodeAt(0), 127));
  }
}

if (!("TextDecoder" in globalThis)) Object.assign(globalThis, { TextDecoder: Decoder, TextEncoder: Encoder });
