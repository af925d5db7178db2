// Tells the start page who is signed in, on a server that has sign-in.

import { find } from "./page.js";

try {
  const { account } = await (await fetch("api/account")).json();
  find("#signed-in a", HTMLElement).textContent = account;
  find("#signed-in", HTMLElement).hidden = !account;
} catch (error) {
  console.info(`the account is not known: ${error}`);
}
