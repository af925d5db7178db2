// A Colyseus room that relays each player's head and hands at 30 Hz, as leanly as its API allows.
// Usage: node server.js float32|quantised

import { Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const TICK_RATE = 30;
const PARTS = ["head", "left", "right"];
const NUMBERS = ["x", "y", "z", "qx", "qy", "qz", "qw"];
const FIELDS = PARTS.flatMap((part) => NUMBERS.map((number) => `${part}_${number}`));

// Sixteen bits hold a position to half a millimetre. Eight would not hold a turn to 0.25°.
const types = {
  float32: () => t.float32(),
  quantised: (field) => {
    const limit = field.includes("_q") ? 1 : 32;
    return t.quantized({ min: -limit, max: limit, bits: 16 });
  },
};
const type = types[process.argv[2]];
const Player = schema(Object.fromEntries(FIELDS.map((field) => [field, type(field)])), "Player");
const State = schema({ players: t.map(Player) }, "State");

// The whole state of 64 players fits, so the buffer never has to grow.
Encoder.BUFFER_SIZE = 32 * 1024;

// Written out field by field, which V8 runs faster than a loop over names.
const assign = new Function(
  "player",
  "view",
  FIELDS.map((field, index) => `player.${field} = view.getFloat32(${index * 4}, true);`).join(""),
);

class Lobby extends Room {
  state = new State();

  onCreate() {
    this.patchRate = 1000 / TICK_RATE;
    this.onMessageBytes(0, (client, bytes) => {
      assign(client.userData, new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
    });
  }

  onJoin(client) {
    client.userData = new Player();
    this.state.players.set(client.sessionId, client.userData);
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("lobby", Lobby);
await server.listen(0, "127.0.0.1");
console.log(`port ${transport.server.address().port}`);

// The benchmark holds the other end, so this program cannot outlive it.
process.stdin.on("end", () => process.exit()).resume();
