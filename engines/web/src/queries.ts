import * as abi from "./abi.js";
import { namedObject, type Cells, type WorldObject } from "./chunk.js";
import { KnollError, refuse } from "./errors.js";
import { Handle } from "./handle.js";
import type { Instance, Progress } from "./instance.js";
import type { Memory } from "./memory.js";
import type { Rule } from "./models.js";
import { chosen, uint32, vector, type Point, type Vec2, type Vec3 } from "./values.js";

export interface Ground extends Omit<abi.Ground, "material"> {
  /** The name of the strongest material. `weights` has them all, in the order of the world's `materials`. */
  material: string;
}

export interface RayHit extends Ground {
  distance: number;
}

/** A rectangle of ground, as seen from above its centre. */
export interface Area {
  center: Point;
  /** From west to east, and from north to south. */
  size: ArrayLike<number>;
}

/** Points along the axes of the world. X varies fastest, then Y, then Z. A map has a count of 1 along Y. */
export interface Grid {
  origin: Point;
  step: Point;
  count: Point;
}

/** Many points: three numbers for each, or a list of them. */
export type Points = Float64Array | Float32Array | readonly Point[];

/** A river from its source to its mouth, or a lake's shore. */
export interface Water {
  isLake: boolean;
  /** On the water's surface. */
  points: Vec3[];
  widths: number[];
}

/** A drawn road, or a town's street from one junction to the next. */
export interface Road {
  /** A street has its town's. */
  name: string;
  width: number;
  /** On the middle line of its surface. */
  points: Vec3[];
  /** One for each point. Points with the same number above 0 are where roads meet. */
  junctions: number[];
}

export interface MapOptions {
  /** In pixels, like `rows`; by default 512. */
  width?: number;
  rows?: number;
  /** By default, all of a world that is not endless. */
  area?: Area;
  /** All of a volume that is above this Y is cut away. */
  ceiling?: number;
  onProgress?: Progress;
}

/** `new ImageData(map.pixels, map.width)` shows it. */
export interface DrawnMap {
  pixels: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  rows: number;
}

function packed(points: Points): Float64Array {
  const numbers = ArrayBuffer.isView(points) ? points : points.flatMap((point) => vector(point, 3, "points"));
  if (numbers.length % 3 !== 0) refuse("'points' must have three numbers for each point");
  return numbers instanceof Float64Array ? numbers : Float64Array.from(numbers);
}

/** Splits a list where the key changes. */
function runs<T>(items: T[], key: (item: T) => number): T[][] {
  const groups = new Map<number, T[]>();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item)))?.push(item);
  return [...groups.values()];
}

/**
 * The half of a `World` that answers questions. They need no chunk, agree with the finest mesh, and see an edit at once.
 * Lengths are metres, with X east, Y up and Z south. Planets and volumes are centred on the origin.
 */
export abstract class Queries extends Handle {
  /** As in the recipe, such as "endless" or "planet". */
  readonly kind: string;
  /** Between the finest samples. */
  readonly spacing: number;
  /** Of a planet at altitude 0; otherwise 0. */
  readonly radius: number;
  /** A place at altitude 0 to start from. */
  readonly home: Vec3;
  /** The altitudes that nearly all the ground lies between. */
  readonly heights: Vec2;
  /** A bounded map runs from 0 to this X and Z. */
  readonly size: Vec2 | undefined;
  readonly seaLevel: number | undefined;
  /** Their names. */
  readonly materials: readonly string[];
  readonly rules: readonly Rule[];
  /** Their names. */
  readonly biomes: readonly string[];
  /** Of a tile map, with the names of its resources from number 1 on. */
  readonly cells: (abi.CellsInfo & { resources: string[] }) | undefined;

  /** @internal */
  protected constructor(instance: Instance, address: number) {
    super(instance, address, abi.worldDestroy);
    const info = abi.worldGetInfo(instance, address);
    const listOf = <T>(length: number, item: (index: number) => T): T[] =>
      Array.from({ length }, (_, index) => item(index));
    ({ kind: this.kind, spacing: this.spacing, radius: this.radius, home: this.home, heights: this.heights } = info);
    this.size = info.size[0] > 0 ? info.size : undefined;
    this.seaLevel = info.hasSea ? info.seaLevel : undefined;
    this.materials = listOf(info.materialCount, (index) => abi.worldMaterialName(instance, address, index));
    this.biomes = listOf(info.biomeCount, (index) => abi.worldBiomeName(instance, address, index));
    this.rules = listOf(info.ruleCount, (index) => {
      const { name, model, footprint, reach } = abi.worldRule(instance, address, index);
      return { name, model, footprint, reach };
    });
    const cells = abi.worldGetCellsInfo(instance, address);
    this.cells = cells && {
      ...cells,
      resources: listOf(cells.resourceCount, (index) => abi.worldResourceName(instance, address, index + 1)),
    };
  }

  /** What `knoll hash` prints. It makes a few chunks on this thread. */
  hash(): string {
    return abi.worldHash(this.instance, this.address).toString(16).padStart(16, "0");
  }

  /** What players compare: any difference in the world changes it. It makes no chunk. */
  fingerprint(): string {
    return abi.worldFingerprint(this.instance, this.address).toString(16).padStart(16, "0");
  }

  /** A setting, be it written or a default: a number, 0 or 1 for a flag, the position of a choice, or several numbers. */
  setting(path: string): number | number[] | undefined {
    return this.instance.scope(() => {
      const at = this.instance.reserve(3 * Float64Array.BYTES_PER_ELEMENT);
      for (let count = 1; ; ++count) {
        try {
          if (!abi.worldSetting(this.instance, this.address, path, at, count)) return undefined;
          const numbers = Array.from(this.instance.copy(Float64Array, at, count));
          return count === 1 ? numbers[0] : numbers;
        } catch (error) {
          // The call insists on the right count, and any other fault is the same for each.
          if (count === 3 || !(error instanceof KnollError)) throw error;
        }
      }
    });
  }

  /** The ground above or below a point. */
  ground(point: Point): Ground {
    return chosen(this.groundsAt([point]), 0);
  }

  /** The same for many points, which is quicker for each. */
  groundsAt(points: Points): Ground[] {
    const numbers = packed(points);
    const count = numbers.length / 3;
    return this.instance.scope(() => {
      const at = this.instance.reserve(count * abi.sizeOfGround);
      abi.worldGround(this.instance, this.address, this.instance.put(numbers), count, at);
      return this.instance.list((memory, place) => this.#ground(memory, place), abi.sizeOfGround, at, count);
    });
  }

  /** The biome that has the most of the place above or below a point, if there is one. */
  biome(point: Point): abi.Biome | undefined {
    return this.biomesAt([point])[0];
  }

  /** The same for many points, which is quicker for each. */
  biomesAt(points: Points): (abi.Biome | undefined)[] {
    const numbers = packed(points);
    const count = numbers.length / 3;
    return this.instance.scope(() => {
      const at = this.instance.reserve(count * abi.sizeOfBiome);
      abi.worldBiome(this.instance, this.address, this.instance.put(numbers), count, at);
      const found = this.instance.list(abi.readBiome, abi.sizeOfBiome, at, count);
      return found.map((biome) => (biome.index < 0 ? undefined : biome));
    });
  }

  /** Where a ray first meets the ground. Objects and water do not stop it. */
  castRay(origin: Point, direction: Point, maxDistance: number): RayHit | undefined {
    return this.instance.scope(() => {
      const [distance, ground] = [this.instance.reserve(8), this.instance.reserve(abi.sizeOfGround)];
      if (!abi.worldCastRay(this.instance, this.address, origin, direction, maxDistance, distance, ground))
        return undefined;
      return { ...this.#ground(this.instance, ground), distance: this.instance.view.getFloat64(distance, true) };
    });
  }

  /** The objects of the rule with this name, or of all rules. */
  objects(area: Area, rule?: string): WorldObject[] {
    return this.takeObjects(abi.worldObjects(this.instance, this.address, area, rule ?? null));
  }

  /** The middle lines of the stretches of lane in and near an area. */
  lanes(area: Area): Vec3[][] {
    const points = this.instance.takeList(
      abi.worldLanes(this.instance, this.address, area),
      abi.readLanePoint,
      abi.sizeOfLanePoint,
    );
    return runs(points, ({ stretch }) => stretch).map((line) => line.map(({ position }) => position));
  }

  /** The roads and streets that pass through an area, each of them whole. */
  roads(area: Area): Road[] {
    const points = this.instance.takeList(
      abi.worldRoads(this.instance, this.address, area),
      abi.readRoadPoint,
      abi.sizeOfRoadPoint,
    );
    return runs(points, ({ road }) => road).map((line) => ({
      name: line[0]?.name ?? "",
      width: line[0]?.width ?? 0,
      points: line.map(({ position }) => position),
      junctions: line.map(({ junction }) => junction),
    }));
  }

  /** At most `count` towns near a point, the nearest first. It makes no chunk, but plans the towns that are new. */
  settlements(point: Point, count = 1, maxDistance = Infinity): abi.Settlement[] {
    const { instance, address } = this;
    const list = abi.worldSettlements(instance, address, point, count, maxDistance);
    return instance.takeList(list, abi.readSettlement, abi.sizeOfSettlement);
  }

  /** The way by road between the towns that are nearest to two points. It is empty if there is none. */
  route(from: Point, to: Point): Vec3[] {
    const list = abi.worldRoute(this.instance, this.address, from, to);
    return this.instance.takeList(list, abi.readRoadPoint, abi.sizeOfRoadPoint).map(({ position }) => position);
  }

  /** The lines of the rivers and lakes in and near an area. Without one, all of a bounded map's. */
  waters(area?: Area): Water[] {
    const { instance, address } = this;
    return this.#takeWaters(area ? abi.worldWatersIn(instance, address, area) : abi.worldWaters(instance, address));
  }

  /** The river, lake or sea above or below a point: its surface, its depth and its current. */
  flow(point: Point): abi.Flow {
    return this.instance.scope(() => {
      const at = this.instance.reserve(abi.sizeOfFlow);
      abi.worldFlow(this.instance, this.address, this.instance.put(packed([point])), 1, at);
      return abi.readFlow(this.instance, at);
    });
  }

  /** Erodes at most `steps` of the tiles that queries near a point need, and tells whether they are all there. */
  prepare(point: Point, steps = 1): boolean {
    const { instance, address } = this;
    return instance.scope(() => abi.worldPrepare(instance, address, instance.put(packed([point])), steps));
  }

  /** A warning for each stretch of lane and each count of sites that did not fit in and near an area. */
  shortfalls(area: Area): abi.Diagnostic[] {
    abi.worldShortfalls(this.instance, this.address, area);
    return this.instance.diagnostics();
  }

  /** "height", a volume's "density", or any named field, as in the recipe: without world_scale, pads or edits. */
  sample(field: string, points: Points): Float32Array {
    const numbers = packed(points);
    return this.#floats(numbers.length / 3, (count, at) => {
      abi.worldSample(this.instance, this.address, field, this.instance.put(numbers), count, at);
    });
  }

  /** The same values, several times as fast on a flat world. */
  sampleGrid(field: string, grid: Grid): Float32Array {
    return this.#floats(pointCount(grid), (count, at) => {
      abi.worldSampleGrid(this.instance, this.address, field, grid, count, at);
    });
  }

  /** The altitudes of a flat world's finest mesh, with its edits, for a height-field collider. */
  heightGrid(grid: Grid): Float32Array {
    return this.#floats(pointCount(grid), (count, at) => {
      abi.worldHeightGrid(this.instance, this.address, grid, count, at);
    });
  }

  /** A rectangle of a tile map. Cells beyond a bounded map cannot be broken. */
  readCells(column: number, row: number, width: number, rows: number): Cells {
    const count = uint32(width, "width") * uint32(rows, "rows");
    return this.instance.scope(() => {
      const at = this.instance.reserve(2 * count);
      abi.worldReadCells(this.instance, this.address, column, row, width, rows, at, at + count);
      const values = this.instance.copy(Uint8Array, at, count);
      return { column, row, width, rows, values, resources: this.instance.copy(Uint8Array, at + count, count) };
    });
  }

  /** Draws the world from above, with north at the top, for a minimap. */
  drawMap({ width = 512, rows = 512, onProgress, ...options }: MapOptions = {}): DrawnMap {
    const size = 4 * uint32(width, "width") * uint32(rows, "rows");
    return this.instance.scope(() => {
      const at = this.instance.reserve(size);
      this.instance.withProgress(onProgress, (progress) => {
        abi.worldDrawMap(this.instance, this.address, { ...options, width, rows, threads: 1, progress }, at, size);
      });
      return { pixels: this.instance.copy(Uint8ClampedArray, at, size), width, rows };
    });
  }

  /** @internal */
  protected takeObjects(array: number): WorldObject[] {
    return this.instance.takeList(
      array,
      (memory, at) => namedObject(abi.readObject(memory, at), this.rules),
      abi.sizeOfObject,
    );
  }

  #takeWaters(array: number): Water[] {
    return runs(this.instance.takeList(array, abi.readWaterPoint, abi.sizeOfWaterPoint), ({ body }) => body).map(
      (line) => ({
        isLake: line.some(({ isLake }) => isLake),
        points: line.map(({ position }) => position),
        widths: line.map(({ width }) => width),
      }),
    );
  }

  #ground(memory: Memory, at: number): Ground {
    const ground = abi.readGround(memory, at);
    return { ...ground, material: chosen(this.materials, ground.material) };
  }

  #floats(count: number, fill: (count: number, at: number) => void): Float32Array {
    return this.instance.scope(() => {
      const at = this.instance.reserve(count * Float32Array.BYTES_PER_ELEMENT);
      fill(count, at);
      return this.instance.copy(Float32Array, at, count);
    });
  }
}

function pointCount(grid: Grid): number {
  return vector(grid.count, 3, "count").reduce((product, count) => product * uint32(count, "count"), 1);
}
