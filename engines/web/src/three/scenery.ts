import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedBufferAttribute,
  Mesh,
  type Camera,
  type Object3D,
  Scene,
  type Vector3,
  type WebGLRenderer,
} from "three";

import type { ChunkEvent, Look, Streamer, World } from "../index.js";
import { pause } from "../values.js";
import { DrawnChunk, Surfaces, type ChunkCoats } from "./drawn-chunk.js";
import { texturesOf, type LookTextures } from "./frame.js";
import { Batches, instancesOf, type Sight } from "./instances.js";
import type { Shading } from "./materials.js";
import { Models } from "./models.js";
import type { KnollWorldOptions } from "./options.js";
import * as shaders from "./shaders.js";

/** All that is streamed and drawn of one world. */
export class Scenery extends Group {
  readonly streamer: Streamer;
  readonly models: Models;
  readonly detailDistance: number;
  /** These come from a worker. */
  appearance: { look: Look; textures: LookTextures } | undefined;
  /** Whether it can be drawn without a wait for shaders. */
  isPrepared = false;
  failure: { error: unknown } | undefined;
  /** The chunks that are shown and have something to draw. */
  readonly visibleChunks = new Set<DrawnChunk>();
  readonly #batches = new Batches();
  readonly #chunks = new Map<bigint, DrawnChunk>();
  readonly #coats: ChunkCoats;
  /** A mesh for each material, from which the shaders are compiled. */
  readonly #samples = new Group();
  readonly #loading: Promise<void>;
  #compiling: Promise<unknown> | undefined;
  #hasModels = false;
  #isFreed = false;

  constructor(
    readonly world: World,
    private readonly shading: Shading,
    options: KnollWorldOptions,
  ) {
    super();
    const { workers, maxError, cacheBytes, cover = true, detailDistance = 100 * world.spacing } = options;
    this.matrixAutoUpdate = false;
    this.#batches.matrixAutoUpdate = false;
    this.add(this.#batches);
    this.detailDistance = detailDistance;
    // The textures take longer than the first chunks, so they get the worker that is already running.
    const look = this.#loadLook(options);
    try {
      this.streamer = world.stream({
        workers,
        maxError,
        cacheBytes,
        detailDistance,
        cover,
        morphs: true,
        mapSides: true,
      });
    } catch (error) {
      look.catch(() => undefined);
      throw error;
    }
    this.models = new Models(shading);
    const blended = { transparent: true, depthWrite: false };
    this.#coats = {
      ground: shading.coat(shaders.ground(Math.ceil(world.materials.length / 4)), {}, { castsShadow: true }),
      sea: shading.coat(shaders.water(true), blended),
      water: shading.coat(shaders.water(false), blended),
      roads: shading.coat(shaders.road, { vertexColors: true }),
    };
    this.#loading = Promise.all([look, this.#loadModels(options)]).then(
      () => undefined,
      (error: unknown) => {
        this.failure = { error };
      },
    );
  }

  /** Once the models are there, has the driver compile their shaders, in the background if it can. */
  prepare(renderer: WebGLRenderer, camera: Camera, scene: Object3D): void {
    if (!this.#hasModels || this.#compiling) return;
    const isParallel = renderer.extensions.has("KHR_parallel_shader_compile");
    this.#compiling = (
      isParallel
        ? renderer.compileAsync(this.#samples, camera, scene instanceof Scene ? scene : null)
        : Promise.resolve()
    ).then(() => (this.isPrepared = true));
  }

  take(event: ChunkEvent): void {
    if (event.type === "ready") {
      const earlier = event.replaces === undefined ? undefined : this.#chunks.get(event.replaces);
      const surfaces = earlier?.surfaces ?? new Surfaces(event.chunk, event.morphRange, this.shading, this.#coats);
      if (earlier) earlier.surfaces = undefined;
      this.#chunks.set(event.id, new DrawnChunk(event.chunk, surfaces, this.#batches));
      return;
    }
    const drawn = this.#chunks.get(event.id);
    if (!drawn) return;
    if (event.type === "shown") {
      drawn.surfaces?.setSeams(event.seams);
      drawn.matrixWorldNeedsUpdate = true;
      // Many chunks of a volume are empty.
      if (drawn.parent || drawn.children.length + event.chunk.instances.length === 0) return;
      this.add(drawn);
      this.visibleChunks.add(drawn);
    } else if (event.type === "hidden") {
      drawn.hide();
      this.visibleChunks.delete(drawn);
    } else {
      drawn.free();
      this.#chunks.delete(event.id);
    }
  }

  /** Chooses the objects to draw from an eye. */
  chooseLevels(eye: Vector3, sight: Sight): void {
    for (const drawn of this.visibleChunks) drawn.chooseLevels(eye, sight, this.models);
    for (const batch of this.#batches.children) batch.follow(eye, 2000 * this.world.spacing);
  }

  free(): void {
    this.#isFreed = true;
    this.removeFromParent();
    this.streamer.dispose();
    for (const drawn of this.#chunks.values()) drawn.free();
    for (const batch of this.#batches.children) batch.free();
    this.#chunks.clear();
    // three.js looks at the materials until their shaders are compiled.
    void Promise.all([this.#loading, this.#compiling]).then(() => {
      this.models.dispose();
      this.appearance?.look.dispose();
      for (const texture of Object.values(this.appearance?.textures ?? {})) texture.dispose();
      for (const { material, depth } of Object.values(this.#coats)) for (const one of [material, depth]) one?.dispose();
    });
  }

  async #loadLook({ textureSize }: KnollWorldOptions): Promise<void> {
    const look = await this.world.lookAsync(textureSize);
    this.appearance = { look, textures: texturesOf(look.images) };
  }

  async #loadModels({ models = {}, cover = true }: KnollWorldOptions): Promise<void> {
    const point = new BufferAttribute(new Float32Array(3), 3);
    const geometry = new BufferGeometry()
      .setAttribute("position", point)
      .setAttribute("normal", point)
      .setAttribute("color", point);
    for (const [name, coat] of Object.entries(this.#coats))
      if (name !== "sea" || this.world.seaLevel !== undefined)
        this.#samples.add(this.shading.dress(new Mesh(geometry), coat));
    const one = (size: number): InstancedBufferAttribute => new InstancedBufferAttribute(new Float32Array(size), size);
    let since = -Infinity;
    for (const { name } of this.world.rules) {
      if (performance.now() - since > 4) {
        await pause();
        since = performance.now();
      }
      if (this.#isFreed) return;
      const levels = this.models.add(
        this.world,
        name,
        this.detailDistance,
        Object.hasOwn(models, name) ? models[name] : undefined,
      );
      for (const part of levels.flatMap(({ parts }) => parts)) this.#samples.add(instancesOf(part, one(16), one(3)));
    }
    for (const [rule, model] of cover ? this.world.coverModels(this.detailDistance) : []) {
      const [part] = this.models.addCover(rule, model).flatMap(({ parts }) => parts);
      if (part) this.#samples.add(instancesOf(part, one(16), one(3)));
    }
    this.#hasModels = true;
  }
}
