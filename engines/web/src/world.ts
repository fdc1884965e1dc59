import * as abi from "./abi.js";
import { Chunk, copyContents, namedObject, type WorldObject } from "./chunk.js";
import { Instance } from "./instance.js";
import { copyLookImages, Look } from "./look.js";
import { copyChunkMeshes, type Image } from "./meshes.js";
import {
  copyCollisionShapes,
  copyMaterial,
  copyModel,
  type CollisionShape,
  type Material,
  type Model,
} from "./models.js";
import { Queries, type Area } from "./queries.js";
import { Streamer, type StreamerOptions } from "./streamer.js";
import { choice, vector, type Point, type Vec3 } from "./values.js";
import type { Blueprint } from "./workers/blueprint.js";

const actions = ["dig", "fill", "paint", "flatten"] as const;
const shapes = ["sphere", "box", "capsule"] as const;

export interface Brush {
  /** By default "dig". */
  action?: (typeof actions)[number];
  /** By default "sphere". */
  shape?: (typeof shapes)[number];
  /** The middle of a sphere or a box, or the start of a capsule. */
  position: Point;
  /** Of a capsule. */
  end?: Point;
  /** Of a sphere or a capsule; by default 1. */
  radius?: number;
  boxSize?: Point;
  /** Of a box: x, y, z, w. */
  rotation?: ArrayLike<number>;
  /** The name of the one to fill or paint with; by default the first. */
  material?: string;
  /** Pieces that a dig cuts off vanish. Otherwise they stay where they are. */
  removesLoose?: boolean;
}

export interface Report {
  /** Cubic metres of each material that was taken, by its name. */
  removed: Map<string, number>;
  added: number;
  /** They lost their footing or were buried, and are gone. */
  undermined: WorldObject[];
  /** Rock that a dig has cut off. */
  loose: abi.Piece[];
}

export interface ChunkOptions {
  /** 0, the default, is the finest. */
  level?: number;
  /** Leaves out triangles, within so many metres of the full ground. */
  maxError?: number;
  /** A bit for each side that meets a coarser neighbour. */
  seams?: number;
}

/** A compiled recipe, with a game's edits. */
export class World extends Queries {
  /** About its recipe. */
  readonly warnings: readonly abi.Diagnostic[];
  /** Whether up is away from the centre, as on a planet or an asteroid. */
  readonly isRound: boolean;
  /** @internal */
  readonly blueprint: Blueprint;
  readonly #modelImages = new Map<number, Image>();

  /** @internal */
  constructor(instance: Instance, address: number, warnings: abi.Diagnostic[], blueprint: Blueprint) {
    super(instance, address);
    this.warnings = warnings;
    this.blueprint = blueprint;
    this.isRound = this.radius > 0 || (this.kind === "volume" && this.setting("volume.up") === undefined);
  }

  /** The direction that is up at a point. */
  up(point: Point): Vec3 {
    const given = this.kind === "volume" ? this.setting("volume.up") : undefined;
    const [x = 0, y = 0, z = 0] = Array.isArray(given) ? given : this.isRound ? vector(point, 3, "point") : [];
    const length = Math.hypot(x, y, z);
    return length > 0 ? [x / length, y / length, z / length] : [0, 1, 0];
  }

  /** Keeps the ground around some viewers ready. */
  stream(options: StreamerOptions = {}): Streamer {
    return new Streamer(this, options);
  }

  /** Makes the chunk at a point on this thread. There is none beyond the edge of a bounded world. */
  chunk(point: Point, { level = 0, maxError = -1, seams = 0 }: ChunkOptions = {}): Chunk | undefined {
    return this.#takeChunk(abi.chunkCreate(this.instance, this.address, point, level, maxError), seams);
  }

  /** The same for physics: the ground and roads without slivers, and the objects that are solid. */
  collisionChunk(point: Point): Chunk | undefined {
    return this.#takeChunk(abi.chunkCreateCollision(this.instance, this.address, point), 0);
  }

  /** The first call generates the textures of all the world's materials. */
  material(name: string): Material {
    return copyMaterial(this.instance, this.address, choice(this.materials, name, "material"));
  }

  /**
   * A rule's model. `detailDistance` is the streamer's, and decides the distances at which its levels are drawn.
   * Models that have the same texture share its `Image`.
   */
  model(rule: string, detailDistance = -1): Model {
    const number = abi.worldFindRule(this.instance, this.address, rule);
    return copyModel(this.instance, this.address, number, detailDistance, this.#modelImages);
  }

  /** The models of the ground cover, by the `rule` of a chunk's `cover`. */
  coverModels(detailDistance = -1): Map<number, Model> {
    const { ruleCount, coverCount } = abi.worldGetInfo(this.instance, this.address);
    const numbers = Array.from({ length: coverCount }, (_, i) => ruleCount + i);
    return new Map(
      numbers.map((rule) => [rule, copyModel(this.instance, this.address, rule, detailDistance, this.#modelImages)]),
    );
  }

  /** A rule is solid if it has any. */
  collisionShapes(rule: string): CollisionShape[] {
    return copyCollisionShapes(this.instance, this.address, abi.worldFindRule(this.instance, this.address, rule));
  }

  /** Generates the world's textures on this thread. The ground's get at most `maxSide` pixels a side. */
  look(maxSide = 1024): Look {
    const address = abi.lookCreate(this.instance, this.address, maxSide);
    return new Look(this.instance, address, copyLookImages(this.instance, address));
  }

  /** The same in a worker. */
  async lookAsync(maxSide = 1024): Promise<Look> {
    const { pool } = this.blueprint;
    const worker = pool.hire();
    try {
      const { snapshot, images } = await this.blueprint.giveTo(worker, 0, () =>
        worker.call("look", { world: 0, maxSide }),
      );
      return new Look(await Instance.restore(pool.module, snapshot, true), snapshot.address, images);
    } finally {
      pool.release(worker);
    }
  }

  /** Digs, fills, paints or flattens any kind of world. Its streamers follow from their next update. */
  brush({ action = "dig", shape = "sphere", material, removesLoose = false, ...sizes }: Brush): Report {
    return this.#takeReport(
      abi.worldBrush(this.instance, this.address, {
        ...sizes,
        position: vector(sizes.position, 3, "position"),
        action: choice(actions, action, "action"),
        shape: choice(shapes, shape, "shape"),
        material: material === undefined ? 0 : choice(this.materials, material, "material"),
        removesLoose: Number(removesLoose),
      }),
    );
  }

  /** Takes an object out of the world for good. */
  removeObject({ id, position }: { id: bigint; position: Point }): void {
    abi.worldRemoveObject(this.instance, this.address, { id, position });
  }

  /** Levels pads for more sites of a rule. If fewer fit, the warnings say why. */
  requestSites(rule: string, area: Area, count: number): { sites: WorldObject[]; warnings: abi.Diagnostic[] } {
    const sites = this.takeObjects(abi.worldRequestSites(this.instance, this.address, rule, area, count));
    return { sites, warnings: this.instance.diagnostics() };
  }

  /** Opens a breakable cell of a tile map. Gives the number of its resource or 0, and nothing if it was open. */
  clearCell(column: number, row: number): number | undefined {
    return abi.worldClearCell(this.instance, this.address, column, row);
  }

  /** All edits so far, to save or to send to a player who joins. */
  saveEdits(): Uint8Array<ArrayBuffer> {
    return this.instance.takeBytes(abi.worldSaveEdits(this.instance, this.address));
  }

  /** Puts saved edits in place of the world's own. Gives a warning for each whose target is gone. */
  loadEdits(bytes: Uint8Array): abi.Diagnostic[] {
    abi.worldLoadEdits(this.instance, this.address, bytes);
    return this.instance.diagnostics();
  }

  /** A world starts as the server, which is player 0. Give every other a number of its own before it edits. */
  setPlayer(player: number): void {
    abi.worldSetPlayer(this.instance, this.address, player);
  }

  /** The next message to send, and the point to ask from next time. Start at 0, and call it until there is none. */
  editsSince(point: number, maxBytes = 0): { message: Uint8Array<ArrayBuffer>; point: number } | undefined {
    const next = abi.worldEditsSince(this.instance, this.address, point, maxBytes);
    return next && { message: this.instance.takeBytes(next.message), point: next.point };
  }

  /** Applies a message from the player that your network says has sent it. They may come in any order, and twice. */
  applyEdits(sender: number, message: Uint8Array): Report {
    return this.#takeReport(abi.worldApplyEdits(this.instance, this.address, sender, message));
  }

  editsInfo(): abi.EditsInfo {
    return abi.worldGetEditsInfo(this.instance, this.address);
  }

  #takeChunk(address: number | undefined, seams: number): Chunk | undefined {
    if (address === undefined) return undefined;
    try {
      return new Chunk(this.instance, address, this.rules, () =>
        copyContents(this.instance, address, copyChunkMeshes(this.instance, address, seams)),
      );
    } finally {
      abi.chunkDestroy(this.instance, address);
    }
  }

  #takeReport(address: number): Report {
    const { instance } = this;
    try {
      const info = abi.reportGetInfo(instance, address);
      const volumes = instance.copy(Float64Array, info.removed, info.materialCount);
      return {
        removed: new Map(
          this.materials.map((name, i) => [name, volumes[i] ?? 0] as const).filter(([, volume]) => volume > 0),
        ),
        added: info.added,
        undermined: instance
          .list(abi.readObject, abi.sizeOfObject, info.undermined, info.underminedCount)
          .map((object) => namedObject(object, this.rules)),
        loose: instance.list(abi.readPiece, abi.sizeOfPiece, info.loose, info.looseCount),
      };
    } finally {
      abi.reportDestroy(instance, address);
    }
  }
}
