// Tells the start page's reader whether rooms will have a VR button here, and if not, why.

import { find } from "./page.js";

const NO_BUTTON = "Rooms have no “Enter VR” button here, because";

/** @returns {Promise<string>} */
async function verdict() {
  /** @type {{isSessionSupported(mode: string): Promise<boolean>} | undefined} */
  const xr = Reflect.get(navigator, "xr");
  if (!isSecureContext) {
    return `${NO_BUTTON} browsers offer VR only over HTTPS. You can play on the screen as it is.`;
  }
  if (!xr) {
    return `${NO_BUTTON} this browser has no WebXR. Open the link in a headset’s own browser, or in Chrome or Edge on the headset’s PC. You can play on the screen as it is.`;
  }
  try {
    if (await xr.isSessionSupported("immersive-vr")) return "Your headset is ready. In a room, choose “Enter VR”.";
    return `${NO_BUTTON} the browser finds no headset. Connect one and start its software, or open the link in a headset’s own browser. You can play on the screen as it is.`;
  } catch {
    return `${NO_BUTTON} the browser forbids VR on this page. Open it in a tab of its own, and allow VR in the site’s settings.`;
  }
}

/** @returns {Promise<void>} */
async function show() {
  find("#vr", HTMLElement).textContent = await verdict();
}

// The server answers both on one port, and port 80 becomes 443.
const secure = find("#secure", HTMLAnchorElement);
secure.href = location.href.replace(/^http:/, "https:");
secure.hidden = isSecureContext;

Reflect.get(navigator, "xr")?.addEventListener("devicechange", show);
await show();
