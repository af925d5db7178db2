// Runs in the page before it loads: cuts every WebGL draw to no vertices. The browser still checks
// each call and sends it on, but a software GPU has nothing to do, and leaves the cores to the page.

{
  const context = WebGL2RenderingContext.prototype;
  const { drawArrays, drawElements, drawArraysInstanced, drawElementsInstanced } = context;
  Object.assign(context, {
    drawArrays(mode, first) {
      drawArrays.call(this, mode, first, 0);
    },
    drawElements(mode, _, type, offset) {
      drawElements.call(this, mode, 0, type, offset);
    },
    drawArraysInstanced(mode, first, _, instances) {
      drawArraysInstanced.call(this, mode, first, 0, instances);
    },
    drawElementsInstanced(mode, _, type, offset, instances) {
      drawElementsInstanced.call(this, mode, 0, type, offset, instances);
    },
  });
}
