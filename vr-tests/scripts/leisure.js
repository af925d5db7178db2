// Runs in the page before it loads: about 20 frames a second. With nothing to draw, a development
// build would otherwise take a whole core.

{
  const { requestAnimationFrame, cancelAnimationFrame } = window;
  const frames = new Map();
  window.requestAnimationFrame = (callback) => {
    const run = (time) => {
      frames.delete(timer);
      callback(time);
    };
    const timer = setTimeout(() => frames.set(timer, requestAnimationFrame(run)), 40);
    return timer;
  };
  window.cancelAnimationFrame = (timer) => {
    clearTimeout(timer);
    if (frames.has(timer)) cancelAnimationFrame(frames.get(timer));
  };
}
