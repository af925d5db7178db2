// Colyseus clients that replay a file of poses, and count what they are sent.
// Usage: node clients.js PORT PLAYERS WARM_UP_SECONDS SECONDS POSES

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Protocol } from "@colyseus/sdk";

const TICK_MILLISECONDS = 1000 / 30;
const POSE_BYTES = 21 * 4;

const [port, players, warmUp, seconds] = process.argv.slice(2, 6).map(Number);
const poses = readFileSync(process.argv[6]);
const counts = { bytes: 0, patches: 0 };

// The benchmark holds the other end, so this program cannot outlive it.
process.stdin.on("end", () => process.exit()).resume();

async function join(number) {
  const room = await new Client(`http://127.0.0.1:${port}`).joinOrCreate("lobby");
  room.onLeave((code) => {
    throw new Error(`client ${number} was dropped with code ${code}`);
  });
  const socket = room.connection.transport.ws;
  const decode = socket.onmessage;
  // One client decodes, which shows that the patches are good. If all did, they would need more
  // than a core, and disturb the server that is being measured.
  socket.onmessage = (event) => {
    const isPatch = new Uint8Array(event.data)[0] === Protocol.ROOM_STATE_PATCH;
    counts.bytes += event.data.byteLength;
    counts.patches += Number(isPatch);
    if (number === 0 || !isPatch) decode(event);
  };
  return room;
}

// Each client keeps its own time within the tick, as Parlor's bots do.
function replay(room, number, started) {
  const phase = (number * 0.618034) % 1;
  let tick = 0;
  const send = () => {
    const start = (tick * players + number) * POSE_BYTES;
    if (start >= poses.length) return;
    room.sendBytes(0, poses.subarray(start, start + POSE_BYTES));
    tick += 1;
    setTimeout(send, Math.max(0, started + (tick + phase) * TICK_MILLISECONDS - performance.now()));
  };
  send();
}

const rooms = [];
for (let number = 0; number < players; number += 1) rooms.push(await join(number));
const started = performance.now();
rooms.forEach((room, number) => replay(room, number, started));
await sleep(warmUp * 1000);

console.log("counting");
Object.assign(counts, { bytes: 0, patches: 0 });
const counting = performance.now();
await sleep(seconds * 1000);
const seen = [...rooms[0].state.players.values()].filter((player) => player.head_qw !== undefined);
if (seen.length !== players) throw new Error(`a client sees ${seen.length} of ${players} players`);
console.log(JSON.stringify({ ...counts, seconds: (performance.now() - counting) / 1000 }));
