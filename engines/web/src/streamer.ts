import * as abi from "./abi.js";
import { Chunk, copyContents, namedObject, type Contents, type WorldObject } from "./chunk.js";
import { refuse } from "./errors.js";
import { Handle } from "./handle.js";
import { copyChunkMeshes, meshNames } from "./meshes.js";
import { chosen, pause, uint32, vector, type Point, type Vec2 } from "./values.js";
import { Crew } from "./workers/crew.js";
import { usualWorkerCount } from "./workers/platform.js";
import type { World } from "./world.js";

export interface StreamerOptions {
  /** By default one less than the cores, from 1 to 4. With 0, chunks are made within each frame's budget. */
  workers?: number | undefined;
  /** The finest level is wanted this near a viewer, and each above within twice as far. By default 100 finest cells. */
  detailDistance?: number | undefined;
  /** Seconds of each viewer's travel that are prepared; by default 1. */
  lookAhead?: number | undefined;
  /** Leaves out triangles, within so many metres of the finest ground, and twice as many for each level above. */
  maxError?: number | undefined;
  /** For chunks that nothing needs just now; by default 32 MiB. */
  cacheBytes?: number | undefined;
  /** Meshes can morph between levels, and have skirts, so that one upload serves any neighbours. */
  morphs?: boolean;
  /** Gives collision chunks, and only those within `detailDistance` of a viewer. */
  collisionOnly?: boolean;
  /** A bounded map without a sea gets walls of earth at its edges, in its `roads` mesh. */
  mapSides?: boolean;
  /** The finest chunks get their `cover`: grass, flowers and pebbles. */
  cover?: boolean;
}

export interface Viewer {
  position: Point;
  /** Metres a second. */
  velocity?: Point;
  /** How far it sees; by default 1,000. */
  radius?: number;
  /** Without it the viewer sees all round, and the rest does not count. */
  forward?: Point;
  up?: Point;
  /** The tangents of half the horizontal and half the vertical field of view. */
  spread?: ArrayLike<number>;
  /** Half the width and height of an orthographic view. */
  window?: ArrayLike<number>;
}

/**
 * A chunk is `ready` once (upload it), then `shown` and `hidden` any number of times, and `dropped` once (free it).
 * `shown` comes again when its seams change.
 */
export type ChunkEvent = { id: bigint; chunk: Chunk; world: World } & (
  | {
      type: "ready";
      /** The id of a chunk that is about to be dropped, and whose `meshes` this one shares. */
      replaces: bigint | undefined;
      /** The distances between which its vertices morph; see `morph.glsl`. */
      morphRange: Vec2;
    }
  | {
      type: "shown";
      /** A bit for each side that meets a coarser neighbour. */
      seams: number;
      /** Without `morphs`: the triangles that fit those neighbours, to draw in place of the meshes' own. */
      indices: { ground?: Uint32Array; sea?: Uint32Array };
    }
  | { type: "hidden" | "dropped" }
);

/** These come after `watch`. An object has `moved` if an edit has shifted the ground under it. */
export interface ObjectEvent {
  type: "entered" | "exited" | "moved";
  object: WorldObject;
  /** An edit has removed or undermined it. */
  isGone: boolean;
  world: World;
}

/** `replaced` comes after `replaceWorld`, in the frame from which that world is shown. */
export type StreamEvent = ChunkEvent | ObjectEvent | { type: "replaced"; world: World };

export type StreamerStats = abi.StreamerStats;

const eventTypes = ["ready", "shown", "hidden", "dropped", "entered", "exited", "moved", "replaced"] as const;

/** Says which chunks to show, and has them made in time. It holds workers until it is disposed of. */
export class Streamer extends Handle {
  readonly #worlds = new Map<number, World>();
  readonly #chunks = new Map<bigint, Chunk>();
  readonly #crew: Crew | undefined;
  readonly #seams: number;
  readonly #isStitched: boolean;
  #shownWorld = 0;

  /** @internal */
  constructor(world: World, options: StreamerOptions) {
    const {
      workers = usualWorkerCount(),
      morphs = false,
      collisionOnly = false,
      mapSides = false,
      cover = false,
      ...numbers
    } = options;
    if (uint32(workers, "workers") > 64) refuse(`'workers' must be at most 64, not ${workers}`);
    const flags = { morphs: Number(morphs), collisionOnly: Number(collisionOnly), mapSides: Number(mapSides) };
    const address = abi.streamerCreate(world.instance, world.address, {
      ...numbers,
      ...flags,
      cover: Number(cover),
      threads: 0,
      isRemote: workers > 0,
    });
    super(world.instance, address, abi.streamerDestroy);
    this.#worlds.set(0, world);
    this.#seams = morphs && !collisionOnly ? abi.SEAMS_ANY : 0;
    this.#isStitched = !morphs && !collisionOnly;
    this.#crew = workers > 0 ? new Crew(this, world.blueprint.pool, this.#worlds, workers, this.#seams) : undefined;
  }

  /**
   * Begins a frame. Take all its events, and then draw. The time that you spend on them counts against the budget, which
   * is in seconds. It throws if a worker has failed.
   */
  update(viewers: Viewer | readonly Viewer[], budget = 0.002): Generator<StreamEvent, void, undefined> {
    this.#crew?.throwIfFailed();
    const all = "position" in viewers ? [viewers] : viewers;
    const { instance } = this;
    instance.scope(() => {
      const first = instance.reserve(all.length * abi.sizeOfViewer);
      all.forEach((viewer, i) => {
        const at = first + i * abi.sizeOfViewer;
        abi.viewerInit(instance, at, abi.sizeOfViewer);
        abi.writeViewer(instance, at, { ...viewer, position: vector(viewer.position, 3, "position") });
      });
      abi.streamerUpdate(instance, this.address, first, all.length, budget);
      this.#crew?.receive(500 * budget);
    });
    return this.#events();
  }

  /** Runs frames until all that the viewers want is shown, for a loading screen or a program that draws nothing. */
  async *settle(viewers: Viewer | readonly Viewer[]): AsyncGenerator<StreamEvent, void, undefined> {
    for (;;) {
      yield* this.update(viewers, 0.01);
      if (this.stats.isSettled) return;
      await (this.#crew?.nextAnswer() ?? pause());
    }
  }

  get stats(): StreamerStats {
    return abi.streamerGetStats(this.instance, this.address);
  }

  /** Asks for events when a rule's objects come within `range` metres of a viewer, and when they leave. 0 ends that. */
  watch(rule: string, range: number): void {
    abi.streamerWatch(this.instance, this.address, rule, range);
  }

  /** Goes over to another world without a blank frame. Both must come from `compile`, so that they share a memory. */
  replaceWorld(world: World): void {
    if (world.instance !== this.instance)
      refuse(
        "the two worlds are in different memories",
        "make both with compile(), or give the new one its own streamer",
      );
    this.#worlds.set(abi.streamerReplaceWorld(this.instance, this.address, world.address), world);
  }

  override dispose(): void {
    this.#crew?.dismiss();
    this.#chunks.clear();
    super.dispose();
  }

  *#events(): Generator<StreamEvent, void, undefined> {
    for (let event; (event = abi.streamerNext(this.instance, this.address));) yield this.#translate(event);
    this.#crew?.dispatch();
  }

  #translate(event: abi.Event): StreamEvent {
    const type = chosen(eventTypes, event.type);
    const world = this.#worlds.get(event.worldNumber) ?? refuse("an event is of an unknown world");
    if (type === "replaced") {
      // The world that was shown until now still has chunks to drop, and all before it are gone.
      for (const number of this.#worlds.keys()) {
        if (number < event.worldNumber && number !== this.#shownWorld) this.#worlds.delete(number);
      }
      this.#shownWorld = event.worldNumber;
      return { type, world };
    }
    if (type === "entered" || type === "exited" || type === "moved")
      return { type, object: namedObject(event.object, world.rules), isGone: event.isGone, world };
    const { id } = event;
    if (type === "ready") {
      const chunk = new Chunk(this.instance, event.chunk, world.rules, (info) => this.#contentsOf(event, info));
      this.#chunks.set(id, chunk);
      return {
        type,
        id,
        chunk,
        world,
        replaces: event.replaces === 0n ? undefined : event.replaces,
        morphRange: event.morphRange,
      };
    }
    const chunk = this.#chunks.get(id) ?? refuse("an event is of an unknown chunk");
    if (type === "shown") return { type, id, chunk, world, seams: event.seams, indices: this.#stitched(chunk, event) };
    if (type === "dropped") this.#chunks.delete(id);
    return { type, id, chunk, world };
  }

  #contentsOf({ chunk, replaces, worldNumber }: abi.Event, info: abi.ChunkInfo): Contents {
    const earlier = this.#chunks.get(replaces);
    const sent = earlier ? undefined : this.#crew?.claim(worldNumber, info);
    // Some of the worker's objects may have been removed since.
    if (sent?.objects.length === info.objectCount * abi.sizeOfObject) return sent;
    const known = earlier ?? sent;
    const meshes = known?.meshes ?? copyChunkMeshes(this.instance, chunk, this.#seams);
    return copyContents(this.instance, chunk, meshes, known?.cover);
  }

  #stitched({ meshes }: Chunk, event: abi.Event): { ground?: Uint32Array; sea?: Uint32Array } {
    const all: { ground?: Uint32Array; sea?: Uint32Array } = {};
    for (const name of ["ground", "sea"] as const) {
      const mesh = meshes[name];
      if (!mesh || !this.#isStitched) continue;
      const fitted = abi.chunkMesh(this.instance, event.chunk, meshNames.indexOf(name), event.seams);
      const count = fitted.indexCount - fitted.fixedIndexCount;
      const indices = (all[name] = new Uint32Array(mesh.fixedIndexCount + count));
      indices.set(mesh.indices.subarray(0, mesh.fixedIndexCount));
      indices.set(
        this.instance.copy(Uint32Array, fitted.indices + 4 * fitted.fixedIndexCount, count),
        mesh.fixedIndexCount,
      );
    }
    return all;
  }
}
