// Plays one page in an emulated headset, and prints what its frames cost as a line of JSON.
//
// usage: node measure.js LINK|three?QUERY FRAMES
//
// The browser checks every WebGL call and then draws nothing, so that frames come at their true
// rate on any machine, and no software GPU competes with the main thread.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const [link, frames] = [process.argv[2], Number(process.argv[3])];
const FLAGS = ["--use-angle=gl-egl", "--ignore-gpu-blocklist"];
const QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"];
/** Served from memory. A page on localhost may use WebXR. */
const PEER = "http://localhost/peer/";

const source = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const programs = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.PARLOR_CHROMIUM ?? programs.find(existsSync);
const browser = await chromium.launch({ executablePath, args: [...QUIET, ...FLAGS] });
const context = await browser.newContext({ viewport: { width: 640, height: 360 }, serviceWorkers: "block" });
context.setDefaultTimeout(120_000);
await context.addInitScript(`${source("../../../node_modules/iwer/build/iwer.js")};
  window.headset = { device: new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true }) };
  headset.device.installRuntime({ forceInstall: true });
  delete window.XRWebGLBinding;
  ${source("../../../vr-tests/scripts/blank.js")}
  ${source("../../../vr-tests/scripts/meter.js")}`);
const page = await context.newPage();
page.on("pageerror", (error) => console.error(error));

let fetched = 0;
if (link.startsWith("three?")) {
  await page.route(`${PEER}**`, (route) => {
    const name = new URL(route.request().url()).pathname.split("/").pop();
    if (!name) return route.fulfill({ contentType: "text/html", body: '<script type="module" src="arena.js"></script>' });
    const body = source(name === "arena.js" ? name : `node_modules/three/build/${name}`);
    return route.fulfill({ contentType: "text/javascript", body });
  });
  await page.goto(PEER + link.slice("three".length));
} else {
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  devtools.on("Network.loadingFinished", ({ encodedDataLength }) => (fetched += encodedDataLength));
  await page.goto(link);
  await page.waitForFunction(() => globalThis.parlor?.state().frame > 0);
}
const firstFrameBytes = fetched;
await page.getByRole("button", { name: "Enter VR" }).click();

// Long enough for the browser to have optimised what runs in every frame.
const pass = () => page.evaluate((count) => globalThis.meter.pass(count), frames);
await pass();
// By the main thread's own clock, which stops while the browser's other processes have its core.
await browser.startTracing(page, { categories: ["devtools.timeline"] });
await pass();
const stamps = JSON.parse(await browser.stopTracing()).traceEvents.filter(({ name }) => name === "TimeStamp");
const since = ({ args, tts }, before) => (args.data.message === "end" ? [(tts - stamps[before].tts) / 1000] : []);
const milliseconds = stamps.slice(1).flatMap(since);
const counts = await page.evaluate((count) => globalThis.meter.count(count), frames);
let large = null;
if (!link.startsWith("three?")) {
  // The emulator's framebuffer is the canvas.
  await page.locator("canvas").evaluate((canvas) => void Object.assign(canvas, { width: 2 * 2064, height: 2240 }));
  large = (await page.evaluate(() => globalThis.meter.count(4))).frames.pop().drawn;
}
console.log(JSON.stringify({ firstFrameBytes, milliseconds, ...counts, large }));
await browser.close();
