// Drives one Chromium page. Each line of input is a command as JSON, and gets a line in answer.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"];
// Software drawing on a busy machine can look like a hung GPU, whose contexts would be taken away.
const PATIENT = "--disable-gpu-watchdog";
const GRAPHICS = {
  webgl: ["--use-angle=gl-egl", "--ignore-gpu-blocklist"],
  // Every call is checked, and nothing is drawn.
  checked: ["--use-angle=gl-egl", "--ignore-gpu-blocklist"],
  webgpu: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  none: ["--disable-3d-apis", "--disable-gpu"],
};
const USUAL = process.env.PARLOR_PICTURES ? "webgl" : "checked";
// Software drivers say that they are slow, which is no fault of the page's.
const HARMLESS = /GPU stall|software WebGL|No available adapters|powerPreference/;

const source = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const complaints = [];
let browser, page, devtools;

function program() {
  const folders = process.env.PATH.split(delimiter);
  return process.env.PARLOR_CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
}

const commands = {
  async launch({ graphics = USUAL, width = 320, height = 180, scale = 1, phone = false, headset = false, script, installable, flags = [] }) {
    browser = await chromium.launch({ executablePath: program(), args: [...QUIET, PATIENT, ...GRAPHICS[graphics], ...flags] });
    const context = await browser.newContext({
      viewport: { width, height },
      deviceScaleFactor: scale,
      hasTouch: phone,
      isMobile: phone,
      ignoreHTTPSErrors: true,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(120_000);
    if (headset) {
      await context.addInitScript(`${source("../../node_modules/iwer/build/iwer.js")};\n${source("headset.js")}`);
    }
    // Most pages play as where service workers are refused, and are spared keeping the build.
    if (!installable) await context.addInitScript("delete Navigator.prototype.serviceWorker");
    if (graphics === "checked") await context.addInitScript(source("blank.js") + source("leisure.js"));
    if (script) await context.addInitScript(script);
    page = await context.newPage();
    devtools = await context.newCDPSession(page);
    page.on("pageerror", (error) => complaints.push(String(error.stack)));
    page.on("console", (message) => {
      const grave = ["error", "warning"].includes(message.type());
      if (grave && !HARMLESS.test(message.text())) complaints.push(message.text());
    });
  },
  visit: async (url) => void (await page.goto(url)),
  reload: async () => void (await page.reload()),
  evaluate: (code) => page.evaluate(code),
  // Unlike `evaluate`, it does not count as a gesture of the player's.
  peek: async (expression) => (await devtools.send("Runtime.evaluate", { expression, returnByValue: true })).result.value,
  click: ({ role, name }) => page.getByRole(role, { name, exact: true }).click(),
  fill: ({ label, text }) => page.getByLabel(label).fill(text),
  key: ({ code, down }) => page.keyboard[down ? "down" : "up"](code),
  mouse: ({ action, x, y }) => page.mouse[action](x, y),
  touch: ({ type, points }) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints: points }),
  devtools: ([method, parameters]) => devtools.send(method, parameters),
  // From now on, a download is saved as this file, and a file chooser is given it.
  exchange(path) {
    page.on("download", (download) => download.saveAs(path));
    page.on("filechooser", (chooser) => chooser.setFiles(path));
  },
  resize: (size) => page.setViewportSize(size),
  screenshot: async (path) => void (await page.screenshot({ path })),
  complaints: () => complaints,
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ value: await commands[name](argument) }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await browser?.close();
