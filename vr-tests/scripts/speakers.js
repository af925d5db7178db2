// Runs in the page before its own scripts, and taps what it sends to the speakers.

(() => {
  const { connect } = AudioNode.prototype;
  const { requestAnimationFrame } = globalThis;
  let inlet, analysers, heldFrames;

  /** Analysers of the left, the right, and the one less the other. */
  function tap(context) {
    inlet = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
    analysers = [0, 1, 2].map(() => new AnalyserNode(context, { fftSize: 16384 }));
    const inverter = new GainNode(context, { gain: -1 });
    [0, 1].forEach((ear) => inlet.connect(analysers[ear], ear));
    inlet.connect(analysers[2], 0);
    inlet.connect(inverter, 1).connect(analysers[2]);
  }

  function setHidden(hidden) {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }

  const speakers = {
    hear() {
      const [left, right, difference] = analysers.map((analyser) => {
        const samples = new Float32Array(analyser.fftSize);
        analyser.getFloatTimeDomainData(samples);
        return samples;
      });
      const peak = (samples) => samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
      const treble = (samples) => samples.slice(1).reduce((sum, sample, at) => sum + (sample - samples[at]) ** 2, 0);
      return { peak: Math.max(peak(left), peak(right)), treble: [left, right].map(treble), spread: peak(difference) };
    },
    // A headless browser never hides a tab, so this does what one would: frames stop, and an event comes.
    hideTab() {
      heldFrames = [];
      globalThis.requestAnimationFrame = (callback) => heldFrames.push(callback);
      setHidden(true);
    },
    showTab() {
      globalThis.requestAnimationFrame = requestAnimationFrame;
      heldFrames.forEach((callback) => requestAnimationFrame(callback));
      setHidden(false);
    },
  };

  AudioNode.prototype.connect = function (target, ...rest) {
    if (target === speakers.context?.destination) {
      speakers.source = this.constructor.name;
      connect.call(this, inlet);
    }
    return connect.call(this, target, ...rest);
  };
  globalThis.AudioContext = class extends AudioContext {
    constructor(options) {
      super(options);
      // A later one is the microphone's.
      if (speakers.context) return;
      speakers.context = this;
      tap(this);
    }
  };
  globalThis.speakers = speakers;
})();
