// Runs in the page before it loads, after the headset emulator: stamps the headset's frame callback,
// and counts at the WebGL context what each frame draws and creates.

const CREATORS = ["createBuffer", "createTexture", "createRenderbuffer", "createProgram", "createShader"];
/** For each way to draw, where its count of vertices and of instances are among its arguments. */
const DRAWERS = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] };

let memory = null;
for (const name of ["instantiate", "instantiateStreaming"]) {
  const instantiate = WebAssembly[name];
  WebAssembly[name] = async (...given) => {
    const made = await instantiate(...given);
    memory ??= (made.instance ?? made).exports.memory;
    return made;
  };
}

/** Called after each frame callback, while anything is being measured. */
let onFrame = null;
const requestFrame = XRSession.prototype.requestAnimationFrame;
XRSession.prototype.requestAnimationFrame = function (callback) {
  return requestFrame.call(this, (...given) => {
    // A trace has the thread's own clock at each stamp.
    console.timeStamp("begin");
    callback(...given);
    console.timeStamp("end");
    onFrame?.();
  });
};

/** What `read` makes of each of the next frames, in which the head turns once all the way round. */
function watch(count, read) {
  return new Promise((resolve) => {
    const seen = [];
    onFrame = () => {
      seen.push(read());
      const half = (Math.PI * seen.length) / count;
      globalThis.headset.device.quaternion.set(0, Math.sin(half), 0, Math.cos(half));
      if (seen.length < count) return;
      onFrame = null;
      resolve(seen);
    };
  });
}

globalThis.meter = {
  pass: async (count) => void (await watch(count, () => null)),

  /** It is apart from timing, since counting slows every call. */
  async count(count) {
    const context = WebGL2RenderingContext.prototype;
    const originals = [...CREATORS, ...Object.keys(DRAWERS)].map((name) => [name, context[name]]);
    const [created, bytes] = [[], memory?.buffer.byteLength];
    let frame = { draws: 0, triangles: 0 };
    for (const [name, original] of originals) {
      context[name] = function (...given) {
        if (name in DRAWERS) {
          const [vertices, instances = 1] = DRAWERS[name].map((index) => given[index]);
          frame.draws += 1;
          frame.triangles += (given[0] === this.TRIANGLES ? vertices / 3 : vertices - 2) * instances;
        } else {
          created.push(name);
        }
        return original.apply(this, given);
      };
    }
    const frames = await watch(count, () => {
      const whole = { ...frame, drawn: globalThis.parlor?.state().drawn };
      frame = { draws: 0, triangles: 0 };
      return whole;
    });
    Object.assign(context, Object.fromEntries(originals));
    return { frames, created, grown: memory ? memory.buffer.byteLength - bytes : 0 };
  },
};
