import {
  Object3D,
  Ray,
  Vector2,
  Vector3,
  type Camera,
  type HemisphereLight,
  type Intersection,
  type MeshStandardMaterial,
  type Raycaster,
  type WebGLRenderer,
} from "three";
import type { SunLight } from "three/addons/lights/SunLight.js";

import * as abi from "../abi.js";
import type { LookValues, StreamerStats, Viewer, World } from "../index.js";
import { Daylight } from "./daylight.js";
import { Frame } from "./frame.js";
import { Shading } from "./materials.js";
import type { KnollIntersection, KnollWorldEventMap, KnollWorldOptions } from "./options.js";
import { Scenery } from "./scenery.js";
import * as shaders from "./shaders.js";
import { CameraViewer } from "./viewer.js";

const size = new Vector2();
const target = new Vector3();

/**
 * A world in a scene of three.js. It streams the ground, the water and the objects round a camera, and brings the recipe's
 * sky, sun and haze. Move, turn or evenly scale it like any object.
 */
export class KnollWorld extends Object3D<KnollWorldEventMap> {
  override readonly type = "KnollWorld";
  /** Seconds by which waves, rivers and clouds have moved. If it is unset, they follow the page's clock. */
  time: number | undefined;
  readonly #options: KnollWorldOptions;
  readonly #frame = new Frame();
  readonly #shading: Shading;
  readonly #viewer = new CameraViewer();
  readonly #daylight: Daylight | undefined;
  readonly #sky: ReturnType<Shading["sky"]> | undefined;
  readonly #watches = new Map<string, number>();
  #shown: Scenery | undefined;
  /** It streams unseen until it can take over. */
  #incoming: Scenery | undefined;
  #latest: World;
  #viewDistance = 0;
  #wasSettled = false;

  /** The world stays yours, to query, to edit and to dispose of. */
  constructor(world: World, options: KnollWorldOptions = {}) {
    super();
    this.#options = options;
    this.#shading = new Shading(
      this.#frame,
      abi.shaderText(world.instance, abi.SHADERS_GLSL),
      options.quality ?? "mobile",
    );
    this.#latest = world;
    this.#incoming = new Scenery(world, this.#shading, options);
    if (options.lights ?? !options.sun)
      this.add((this.#daylight = new Daylight(options.quality === "high" ? 2048 : 1024)));
    if (options.sky ?? true) this.#sky = this.#shading.sky();
  }

  /** The one that is drawn, or until then the one that will be. */
  get world(): World {
    return this.#shown?.world ?? this.#latest;
  }

  /** The recipe's lights, unless the option `lights` is off. */
  get sunLight(): SunLight | undefined {
    return this.#daylight?.sun;
  }

  get skyLight(): HemisphereLight | undefined {
    return this.#daylight?.sky;
  }

  /** How far from the camera ground is worth drawing, in the world's metres. It is 0 until a world is shown. */
  get viewDistance(): number {
    return this.#viewDistance;
  }

  /** Whether any world is drawn yet. */
  get isShown(): boolean {
    return this.#shown !== undefined;
  }

  /** Whether the latest world is drawn, with all that the camera wants. */
  get isSettled(): boolean {
    return this.#wasSettled && !this.#incoming;
  }

  /** Of the latest world's streamer. */
  get stats(): StreamerStats | undefined {
    return (this.#incoming ?? this.#shown)?.streamer.stats;
  }

  /** Goes over to another world. The present one stays in view until that has nearly as much detail, unless `atOnce`. */
  replaceWorld(world: World, { atOnce = false, detailDistance = this.#options.detailDistance } = {}): void {
    const scenery = new Scenery(world, this.#shading, { ...this.#options, detailDistance });
    this.#incoming?.free();
    this.#incoming = scenery;
    this.#latest = world;
    if (!atOnce) return;
    this.#shown?.free();
    this.#shown = undefined;
    this.#sky?.removeFromParent();
  }

  /** Asks for `objectentered` and `objectexited` for a rule's objects within `range` metres of the camera. 0 ends that. */
  watch(rule: string, range: number): void {
    if (this.#shown) this.#shown.streamer.watch(rule, range);
    else abi.worldFindRule(this.#latest.instance, this.#latest.address, rule);
    this.#watches.set(rule, range);
  }

  /** Puts a material of your own under the world's haze, sea and tone mapping, so that it matches. */
  applyLook(material: MeshStandardMaterial): void {
    this.#shading.extend(material, shaders.plain);
  }

  /** Call it in each frame, after the camera has moved and before you render. It throws if a worker has failed. */
  update(camera: Camera, renderer: WebGLRenderer): void {
    camera.updateWorldMatrix(true, false);
    this.updateWorldMatrix(true, false);
    this.#frame.place(this.matrixWorld, camera);
    const viewer = this.#viewer.describe(camera, this.#frame);
    const rows = Math.max(renderer.getDrawingBufferSize(size).y, 1);
    const budget = (this.#options.frameBudget ?? 1) / 1000;

    if (this.#incoming) {
      const incoming = this.#incoming;
      try {
        incoming.prepare(renderer, camera, rootOf(this));
        this.#stream(incoming, viewer, this.#valuesOf(incoming, rows), budget);
      } catch (error) {
        // The world that is in view goes on.
        incoming.free();
        this.#incoming = undefined;
        throw error;
      }
      if (this.#canTakeOver(incoming)) this.#takeOver(incoming);
    }
    const shown = this.#shown;
    const values = shown && this.#valuesOf(shown, rows);
    if (!shown?.appearance || !values) return;
    this.#stream(shown, viewer, values, budget);
    this.#viewDistance = values.viewDistance;
    this.#frame.show(values, shown.appearance.textures);
    shown.chooseLevels(this.#frame.eye, this.#viewer.sight);
    let finest = 30;
    for (const { chunk } of shown.visibleChunks) finest = Math.min(finest, chunk.level);
    // The finest level that is shown tells how far away the ground is, at no cost.
    const shadowDistance =
      this.#options.shadowDistance ?? 5 * shown.detailDistance * 2 ** finest * this.matrixWorld.getMaxScaleOnAxis();
    this.#daylight?.show(values, this.#frame, this.matrixWorld, shadowDistance);

    const wasSettled = this.#wasSettled;
    this.#wasSettled = shown.streamer.stats.isSettled;
    if (this.isSettled && !wasSettled) this.dispatchEvent({ type: "settled" });
  }

  /** For a `Raycaster`. The ground is met exactly, whichever chunks are there, and objects as they are drawn. */
  override raycast(raycaster: Raycaster, intersects: Intersection[]): boolean {
    const shown = this.#shown;
    if (!shown) return false;
    const ray = new Ray().copy(raycaster.ray).recast(raycaster.near).applyMatrix4(this.#frame.worldFromScene);
    const reach = (raycaster.far - raycaster.near) * this.#frame.worldFromScene.getMaxScaleOnAxis();
    const most = this.#viewDistance + ray.origin.distanceTo(this.#frame.eye);
    const ground = shown.world.castRay(ray.origin, ray.direction, Math.min(reach, most));
    const hits: KnollIntersection[] = [];
    if (ground) {
      const point = new Vector3(...ground.position).applyMatrix4(this.matrixWorld);
      const normal = new Vector3(...ground.normal);
      hits.push({ distance: point.distanceTo(raycaster.ray.origin), point, normal, object: this, ground });
    }
    shown.updateMatrixWorld();
    for (const drawn of shown.visibleChunks) drawn.raycastObjects(raycaster, this.#frame.eye, hits);
    intersects.push(...hits);
    // The chunks' own meshes, with their hidden skirts, are not to be tested. Objects that the user has added are.
    for (const child of this.children)
      if (child !== shown && child !== this.#sky) raycaster.intersectObject(child, true, intersects);
    return false;
  }

  /** Frees its workers and all that it has on the graphics card. */
  override dispose(): void {
    for (const scenery of [this.#shown, this.#incoming]) scenery?.free();
    this.#shown = this.#incoming = undefined;
    this.#sky?.removeFromParent().geometry.dispose();
    this.#sky?.material.dispose();
    this.#daylight?.sun.dispose();
    super.dispose();
  }

  #valuesOf({ appearance }: Scenery, rows: number): LookValues | undefined {
    const { sun } = this.#options;
    const toward = sun?.getWorldPosition(new Vector3());
    if (sun && "target" in sun && sun.target instanceof Object3D) toward?.sub(sun.target.getWorldPosition(target));
    return appearance?.look.values({
      eye: this.#frame.eye,
      rows,
      fieldOfView: this.#viewer.fieldOfView,
      seconds: this.time ?? performance.now() / 1000,
      sun: toward?.transformDirection(this.#frame.worldFromScene),
    });
  }

  #stream(scenery: Scenery, viewer: Viewer, values: LookValues | undefined, budget: number): void {
    if (scenery.failure) throw scenery.failure.error;
    const { world, streamer } = scenery;
    // Until the look has come and says how far one sees, this is enough for most worlds.
    const wanted = values?.viewDistance ?? 3e4 * world.spacing + (world.isRound ? this.#frame.eye.length() : 0);
    for (const event of streamer.update({ ...viewer, radius: Math.min(viewer.radius ?? wanted, wanted) }, budget)) {
      if ("chunk" in event) scenery.take(event);
      else if (event.type === "exited")
        this.dispatchEvent({ type: "objectexited", object: event.object, isGone: event.isGone });
      else if (event.type !== "replaced") this.dispatchEvent({ type: `object${event.type}`, object: event.object });
    }
  }

  #canTakeOver({ appearance, isPrepared, streamer }: Scenery): boolean {
    if (!appearance || !isPrepared) return false;
    const { isSettled, shown, made, ready, pending } = streamer.stats;
    const before = this.#shown?.streamer.stats.shown ?? 0;
    // A coarser world never shows as many chunks. Once it has made twice what it needs, waiting will not improve it.
    return isSettled || shown > 0.7 * before || made >= 2 * (ready + pending);
  }

  #takeOver(scenery: Scenery): void {
    this.#shown?.free();
    this.#shown = scenery;
    this.#incoming = undefined;
    this.#wasSettled = false;
    this.add(scenery);
    scenery.matrixWorldNeedsUpdate = true;
    if (this.#sky) this.add(this.#sky);
    for (const { name } of scenery.world.rules) {
      const range = this.#watches.get(name);
      if (range !== undefined) scenery.streamer.watch(name, range);
    }
    this.dispatchEvent({ type: "shown", world: scenery.world });
  }
}

function rootOf(object: Object3D): Object3D {
  return object.parent ? rootOf(object.parent) : object;
}
