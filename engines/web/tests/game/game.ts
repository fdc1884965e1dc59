// A game's page, which Vite builds with no configuration. Tests and benchmarks call its functions.

import { load, type Vec3 } from "knoll";
import { KnollWorld, type KnollIntersection } from "knoll/three";
import * as THREE from "three";

/** As `knoll render --json` prints it. */
export interface Shot {
  position: Vec3;
  look_at: Vec3;
  up: Vec3;
  fov: number;
}

const loading = load();
const nextFrame = (): Promise<unknown> => new Promise(requestAnimationFrame);
let renderer: THREE.WebGLRenderer | undefined;

/** A preset's name, a recipe's text, or a pack's bytes. */
type Source = string | readonly number[];

async function stage(source: Source, shot: Shot) {
  const knoll = await loading;
  const given = typeof source === "string" ? source : Uint8Array.from(source);
  const isPreset = typeof given === "string" && !given.includes("\n");
  const world = await (isPreset ? knoll.preset(given) : knoll.recipe(given)).compileAsync();
  const terrain = new KnollWorld(world);
  const drawer = (renderer ??= new THREE.WebGLRenderer({
    canvas: document.querySelector("canvas") ?? undefined,
    antialias: true,
  }));
  drawer.setSize(innerWidth, innerHeight);
  drawer.shadowMap.enabled = true;
  terrain.time = 0;
  const scene = new THREE.Scene().add(terrain);
  const camera = new THREE.PerspectiveCamera(shot.fov, innerWidth / innerHeight, 0.1, 1e6);
  camera.position.fromArray(shot.position);
  camera.up.fromArray(shot.up);
  camera.lookAt(...shot.look_at);
  camera.near = Math.max(
    0.02 * camera.position.distanceTo(new THREE.Vector3(...world.ground(shot.position).position)),
    0.2,
  );
  camera.updateProjectionMatrix();
  /** A software driver takes long over each frame, so none is drawn meanwhile. */
  const runUntil = async (isDone: () => boolean): Promise<void> => {
    do {
      await new Promise((resume) => setTimeout(resume, 4));
      terrain.update(camera, drawer);
    } while (!isDone());
  };
  const picture = (): string => {
    drawer.render(scene, camera);
    return drawer.domElement.toDataURL();
  };
  return { world, terrain, scene, camera, drawer, runUntil, picture, settle: () => runUntil(() => terrain.isSettled) };
}

async function pixelsOf(address: string): Promise<ImageData> {
  const image = await createImageBitmap(await (await fetch(address)).blob());
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  if (!context) throw new Error("there is no 2D canvas");
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

/** The mean difference, of 255, once both pictures are reduced to 32 by 18 blocks. */
async function difference(first: string, second: string): Promise<number> {
  const [one, other] = await Promise.all([pixelsOf(first), pixelsOf(second)]);
  const sums = new Map<string, number>();
  one.data.forEach((value, at) => {
    const [x, y] = [(at >> 2) % one.width, Math.floor((at >> 2) / one.width)];
    const block = `${Math.floor((32 * x) / one.width)} ${Math.floor((18 * y) / one.height)} ${at % 4}`;
    sums.set(block, (sums.get(block) ?? 0) + value - (other.data[at] ?? 0));
  });
  return [...sums.values()].reduce((sum, block) => sum + Math.abs(block), 0) / (3 * one.width * one.height);
}

const game = {
  difference,

  async hash(preset: string): Promise<{ hash: string; isIsolated: boolean }> {
    return { hash: (await (await loading).preset(preset).compileAsync()).hash(), isIsolated: crossOriginIsolated };
  },

  async draw(source: Source, shot: Shot): Promise<{ drawn: string; draws: number; triangles: number }> {
    const { terrain, drawer, settle, picture } = await stage(source, shot);
    await settle();
    const drawn = picture();
    terrain.dispose();
    return { drawn, draws: drawer.info.render.calls, triangles: drawer.info.render.triangles };
  },

  /** Flies 400 m south. Gives the instances that are then drawn, and how the picture differs from one that is begun there. */
  async travel(source: string, shot: Shot): Promise<{ change: number; meshes: { model: string; places: Vec3[] }[] }> {
    const { terrain, camera, settle, picture } = await stage(source, shot);
    for (let step = 0; step < 8; ++step) {
      await settle();
      if (step === 5) picture();
      camera.position.z += 50;
    }
    await settle();
    const arrived = picture();
    const meshes: { model: string; places: Vec3[] }[] = [];
    terrain.traverseVisible((mesh) => {
      if (!(mesh instanceof THREE.InstancedMesh)) return;
      const placeOf = (_: unknown, i: number): Vec3 =>
        mesh.localToWorld(new THREE.Vector3().fromArray(mesh.instanceMatrix.array, 16 * i + 12)).toArray();
      const { uuid } = mesh.geometry as THREE.BufferGeometry;
      meshes.push({ model: uuid, places: Array.from({ length: mesh.count }, placeOf) });
    });
    terrain.dispose();
    const there = ([x, y, z]: Vec3): Vec3 => [x, y, z + 400];
    const fresh = await game.draw(source, { ...shot, position: there(shot.position), look_at: there(shot.look_at) });
    return { change: await difference(arrived, fresh.drawn), meshes };
  },

  /** Turns a quarter round in steps, ending at the shot. Gives how the picture differs from one that is begun there. */
  async turn(source: string, shot: Shot): Promise<{ change: number; ahead: number; behind: number }> {
    const { terrain, camera, drawer, settle, picture } = await stage(source, shot);
    const up = new THREE.Vector3(...shot.up);
    camera.rotateOnWorldAxis(up, -1.5);
    await settle();
    for (let step = 0; step < 30; ++step) {
      camera.rotateOnWorldAxis(up, 0.05);
      terrain.update(camera, drawer);
    }
    const turned = picture();
    const counts = { ahead: 0, behind: 0 };
    terrain.traverseVisible((mesh) => {
      if (!(mesh instanceof THREE.InstancedMesh) || mesh.name !== "cover") return;
      for (let i = 0; i < mesh.count; ++i) {
        const place = mesh.localToWorld(new THREE.Vector3().fromArray(mesh.instanceMatrix.array, 16 * i + 12));
        ++counts[camera.worldToLocal(place).z < 0 ? "ahead" : "behind"];
      }
    });
    terrain.dispose();
    return { change: await difference(turned, (await game.draw(source, shot)).drawn), ...counts };
  },

  /** Uses a world as a game would, and says what came of each step. */
  async play(source: string, shot: Shot) {
    const { world, terrain, scene, camera, drawer, settle, picture } = await stage(source, shot);
    const near = new Set<bigint>();
    terrain.addEventListener("objectentered", ({ object }) => near.add(object.id));
    terrain.addEventListener("objectexited", ({ object }) => near.delete(object.id));
    terrain.watch("trees", 200);
    await settle();
    const plain = picture();

    // The world and the camera are turned and moved together.
    const table = new THREE.Group().add(terrain, camera);
    table.position.set(300, -20, 40);
    table.rotation.y = 2;
    scene.add(table);
    await settle();
    const moved = await difference(plain, picture());

    const [tree] = world.objects({ center: shot.look_at, size: [40, 40] });
    if (!tree) throw new Error("there is no tree in view");
    const cast = (): KnollIntersection | undefined => {
      const above = terrain.localToWorld(new THREE.Vector3(...tree.position).add({ x: 0.1, y: 60, z: 0 }));
      return new THREE.Raycaster(above, new THREE.Vector3(0, -1, 0)).intersectObject(scene)[0];
    };
    const meetsTree = cast()?.worldObject?.id === tree.id && near.has(tree.id);
    world.removeObject(tree);
    await settle();
    const groundDistance = near.has(tree.id) ? undefined : cast()?.distance;

    // A roof that casts a shadow and is not seen.
    const before = picture();
    const roof = new THREE.Mesh(
      new THREE.BoxGeometry(200, 1, 200),
      new THREE.MeshStandardMaterial({ colorWrite: false, depthWrite: false }),
    );
    terrain.applyLook(roof.material);
    roof.position.fromArray(shot.look_at).y += 30;
    roof.castShadow = true;
    terrain.add(roof);
    const shaded = await difference(before, picture());
    roof.geometry.dispose();
    terrain.dispose();
    await nextFrame();
    return { moved, meetsTree, groundDistance, shaded, geometriesLeft: drawer.info.memory.geometries };
  },

  /** Milliseconds from the start of the page's loading until the first ground could be drawn. */
  async firstGround(preset: string, shot: Shot): Promise<number> {
    const { terrain, runUntil } = await stage(preset, shot);
    await runUntil(() => terrain.isShown && (terrain.stats?.shown ?? 0) > 0);
    return performance.now();
  },

  /** The milliseconds that the package takes of each frame of a flight: in `update`, and for the workers' messages. */
  async flight(preset: string, shot: Shot, speed: number, frames: number): Promise<{ times: number[]; made: number }> {
    const { terrain, camera, drawer, settle } = await stage(preset, shot);
    await settle();
    const madeBefore = terrain.stats?.made ?? 0;
    const times: number[] = [];
    for (let frame = 0; frame < frames; ++frame) {
      messageTime = 0;
      await nextFrame();
      camera.position.z -= speed / 60;
      const start = performance.now();
      terrain.update(camera, drawer);
      times.push(performance.now() - start + messageTime);
    }
    const made = (terrain.stats?.made ?? 0) - madeBefore;
    terrain.dispose();
    return { times, made };
  },
};

// A listener's promises are settled before the next listener is called, so these two enclose all that a message causes.
let messageTime = 0;
globalThis.Worker = class extends Worker {
  constructor(...parameters: ConstructorParameters<typeof Worker>) {
    super(...parameters);
    this.addEventListener("message", () => (messageTime -= performance.now()));
    queueMicrotask(() => this.addEventListener("message", () => (messageTime += performance.now())));
  }
};

declare global {
  interface Window {
    game: typeof game;
  }
}
window.game = game;
