// A real OpenID Connect provider, at which anyone may sign in as anyone.
// Its arguments are its issuer, and the client's id, secret and redirect URL. Its certificate is in
// the working folder.

import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [issuer, id, secret, redirect] = process.argv.slice(2);
const FORM = `<!doctype html><link rel="icon" href="data:,"><form method="post">
  <label>Login <input name="login"></label> <button>Continue</button></form>`;

const provider = new Provider(issuer, {
  clients: [{ client_id: id, client_secret: secret, redirect_uris: [redirect] }],
  claims: { email: ["email", "email_verified"] },
  cookies: { keys: ["for tests only"] },
  // Its own pages would fetch a font from the internet.
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, login) => ({
    accountId: login,
    claims: () => ({ sub: login, email: `${login}@mail.example`, email_verified: login !== "unproven" }),
  }),
});

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 * @returns {Promise<unknown>}
 */
async function interact(request, response) {
  if (request.method === "GET") return response.setHeader("content-type", "text/html").end(FORM);
  const accountId = new URLSearchParams(await text(request)).get("login");
  const grant = new provider.Grant({ accountId, clientId: id });
  grant.addOIDCScope("openid email");
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const [serve, { hostname, port }] = [provider.callback(), new URL(issuer)];
const tls = { cert: readFileSync("fullchain.pem"), key: readFileSync("privkey.pem") };
const route = (request, response) => (request.url.startsWith("/interaction/") ? interact : serve)(request, response);
createServer(tls, route).listen(Number(port), hostname, () => console.log("listening"));
