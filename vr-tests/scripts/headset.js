// Runs in the page before it loads: an emulated Quest 3, and what the emulator cannot do by itself.
/* global IWER */

const device = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true });
device.installRuntime({ forceInstall: true });

const headset = {
  device,
  /** Each eye's position, orientation and tangents, in place of the emulator's symmetric ones. */
  eyes: null,
  /** Whether the layer has a framebuffer of its own, as a real headset's has. */
  opaque: false,
  tracked: true,
  handsTracked: true,
  /** The refresh rates that have been asked for. */
  rates: [],
  pinch,
  tap,
  lastPulse: (hand) => source(hand)?.gamepad.hapticActuators[0][IWER.P_GAMEPAD].lastPulse ?? null,
  picture,
};
window.headset = headset;

const source = (hand) => [...device.activeSession.inputSources].find((input) => input.handedness === hand);
const point = ([x, y, z, w = 1]) => ({ x, y, z, w });

function projection([left, right, down, up]) {
  const { depthNear: near, depthFar: far } = device.activeSession.renderState;
  return new Float32Array([
    ...[2 / (right - left), 0, 0, 0],
    ...[0, 2 / (up - down), 0, 0],
    ...[(right + left) / (right - left), (up + down) / (up - down), (far + near) / (near - far), -1],
    ...[0, 0, (2 * far * near) / (near - far), 0],
  ]);
}

const getViewerPose = XRFrame.prototype.getViewerPose;
XRFrame.prototype.getViewerPose = function (space) {
  const pose = headset.tracked ? getViewerPose.call(this, space) : null;
  if (!pose || !headset.eyes) return pose;
  const views = headset.eyes.map(({ position, orientation, tangents }, index) => ({
    emulated: pose.views[index],
    transform: { position: point(position), orientation: point(orientation) },
    projectionMatrix: projection(tangents),
  }));
  return { transform: pose.transform, views };
};

const getPose = XRFrame.prototype.getPose;
XRFrame.prototype.getPose = function (space, base) {
  const isHand = (input) => [input.targetRaySpace, input.gripSpace].includes(space);
  return headset.handsTracked || !device.inputSources.some(isHand) ? getPose.call(this, space, base) : null;
};

const updateTargetFrameRate = XRSession.prototype.updateTargetFrameRate;
XRSession.prototype.updateTargetFrameRate = function (rate) {
  headset.rates.push(rate);
  return updateTargetFrameRate.call(this, rate);
};

/** Holds a controller's button until one frame has seen it. */
async function tap(hand, button) {
  for (const value of [1, 0]) {
    device.controllers[hand].updateButtonValue(button, value);
    await new Promise((resolve) => device.activeSession.requestAnimationFrame(resolve));
  }
}

/** A gaze pointer with no gamepad, that comes and goes between two frames. */
function pinch(position, orientation) {
  const inputSource = { handedness: "none", targetRayMode: "transient-pointer", targetRaySpace: {}, profiles: [] };
  const frame = { getPose: () => ({ transform: { position: point(position), orientation: point(orientation) } }) };
  for (const type of ["selectstart", "select", "selectend"]) {
    device.activeSession.dispatchEvent(Object.assign(new Event(type), { inputSource, frame }));
  }
}

XRWebGLLayer.prototype.fixedFoveation = 0;

const getViewport = XRWebGLLayer.prototype.getViewport;
XRWebGLLayer.prototype.getViewport = function (view) {
  return getViewport.call(this, view.emulated ?? view);
};

Object.defineProperty(XRWebGLLayer.prototype, "framebuffer", {
  get() {
    if (headset.opaque && !this.own) {
      const [gl, colour] = [this.context, this.context.createRenderbuffer()];
      this.own = gl.createFramebuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, colour);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, this.framebufferWidth, this.framebufferHeight);
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.own);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, colour);
    }
    return headset.opaque ? this.own : null;
  },
});

/** The next frame as the compositor would get it, with its lowest row first. */
function picture() {
  return new Promise((resolve) => {
    device.activeSession.requestAnimationFrame((_, frame) => {
      const layer = frame.session.renderState.baseLayer;
      const [gl, width, height] = [layer.context, layer.framebufferWidth, layer.framebufferHeight];
      const bytes = new Uint8Array(width * height * 4);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, layer.framebuffer);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      resolve({ width, height, hex: bytes.toHex() });
    });
  });
}
