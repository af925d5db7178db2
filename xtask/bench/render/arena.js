// The peer's scene: a walled court in the sun, whose players walk about and cast shadows. It has no
// game, no network, no HUD and no portals.

import * as THREE from "./three.module.js";

const query = new URLSearchParams(location.search);
const instanced = query.has("instanced");

const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
renderer.xr.enabled = true;
document.body.append(renderer.domElement);

const scene = new THREE.Scene();
const sun = new THREE.DirectionalLight(0xffd2a1, 3);
sun.position.set(-12, 10, 8);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
Object.assign(sun.shadow.camera, { left: -19, right: 19, top: 19, bottom: -19 });
scene.add(sun, new THREE.HemisphereLight(0x3a4aa8, 0x5d5185));

const shaded = (mesh) => Object.assign(mesh, { castShadow: true, receiveShadow: true });
const SCENERY = [
  [[28, 0.2, 20], [0, -0.1, 0]],
  [[28, 3, 0.4], [0, 1.5, -10]],
  [[0.4, 3, 20], [-14, 1.5, 0]],
  [[0.4, 3, 20], [14, 1.5, 0]],
];
for (const [size, place] of SCENERY) {
  const mesh = shaded(new THREE.Mesh(new THREE.BoxGeometry(...size), new THREE.MeshStandardMaterial()));
  mesh.position.set(...place);
  scene.add(mesh);
}

/** A cone, its trim, a head, a visor, a blaster and a mitten, each with its place on the player. */
const PARTS = [
  [new THREE.ConeGeometry(0.45, 1.5, 28), [0, 0.75, 0]],
  [new THREE.TorusGeometry(0.43, 0.055, 12, 24), [0, 0.1, 0]],
  [new THREE.SphereGeometry(0.2, 20, 10), [0, 1.6, 0]],
  [new THREE.BoxGeometry(0.33, 0.16, 0.18), [0, 1.6, -0.1]],
  [new THREE.CylinderGeometry(0.04, 0.02, 0.25, 16), [0.3, 1.1, -0.3]],
  [new THREE.SphereGeometry(0.06, 10, 5), [-0.3, 1.1, -0.3]],
];
const count = Math.round((Number(query.get("objects")) - SCENERY.length) / PARTS.length);
const colour = (player) => new THREE.Color().setHSL(player / count, 0.7, 0.5);
const players = Array.from({ length: count }, (_, player) => {
  const material = new THREE.MeshStandardMaterial({ color: colour(player), roughness: 0.4 });
  const group = new THREE.Group();
  for (const [geometry, place] of PARTS) {
    const mesh = shaded(new THREE.Mesh(geometry, material));
    mesh.position.set(...place);
    group.add(mesh);
  }
  return group;
});
const crowds = (instanced ? PARTS : []).map(([geometry]) => {
  const crowd = shaded(new THREE.InstancedMesh(geometry, new THREE.MeshStandardMaterial({ roughness: 0.4 }), count));
  players.forEach((_, player) => crowd.setColorAt(player, colour(player)));
  return Object.assign(crowd, { frustumCulled: false });
});
scene.add(...(instanced ? crowds : players));

const camera = new THREE.PerspectiveCamera();
renderer.setAnimationLoop((milliseconds) => {
  players.forEach((group, player) => {
    const turn = milliseconds / 4000 + player * 2.4;
    group.position.set(Math.sin(turn) * (2 + (player % 5)), 0, Math.cos(turn) * 2 - 7);
    group.rotation.y = turn;
    if (!instanced) return;
    group.updateMatrixWorld();
    crowds.forEach((crowd, part) => crowd.setMatrixAt(player, group.children[part].matrixWorld));
  });
  for (const crowd of crowds) crowd.instanceMatrix.needsUpdate = true;
  renderer.render(scene, camera);
});

const button = Object.assign(document.createElement("button"), { textContent: "Enter VR" });
button.onclick = async () => {
  const session = await navigator.xr.requestSession("immersive-vr", { optionalFeatures: ["local-floor"] });
  await renderer.xr.setSession(session);
};
document.body.prepend(button);
