import {
  Box3,
  BufferAttribute,
  Group,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  Sphere,
  Vector3,
  type InstancedMesh,
  type Intersection,
  type Raycaster,
} from "three";

import type { Chunk, ChunkMeshes, Instances, Mesh as Arrays, Vec2 } from "../index.js";
import {
  instancesOf,
  instancesWhere,
  isBatched,
  isBetween,
  isNearCone,
  type Batches,
  type Sight,
} from "./instances.js";
import type { Coat, Shading } from "./materials.js";
import type { DrawnLevel, Models } from "./models.js";
import type { KnollIntersection } from "./options.js";

export type ChunkCoats = Record<keyof ChunkMeshes, Coat>;

/** The arrays go to three.js as they came from the worker. */
function geometryOf(arrays: Arrays, perChunk: InstancedBufferAttribute, bounds: Sphere): InstancedBufferGeometry {
  // One instance carries what differs between chunks, so that they all share a material.
  const geometry = new InstancedBufferGeometry();
  geometry.instanceCount = 1;
  geometry.boundingSphere = bounds;
  geometry.setIndex(new BufferAttribute(arrays.indices, 1)).setAttribute("knollChunk", perChunk);
  const give = (name: string, array: Float32Array | Uint8Array | undefined, size: number, isShare = false): void => {
    if (array) geometry.setAttribute(name, new BufferAttribute(array, size, isShare));
  };
  give("position", arrays.positions, 3);
  give("normal", arrays.normals, 3);
  give("color", arrays.colors, 3);
  give("knollMorph", arrays.morphs, 3);
  give("knollMorphNormal", arrays.morphNormals ?? arrays.normals, 3);
  give("knollFarMorph", arrays.farMorphs, 3);
  give("knollFarMorphNormal", arrays.farMorphNormals ?? arrays.normals, 3);
  give("knollSkirtFlags", arrays.skirtFlags, 1);
  give("knollAltitude", arrays.altitudes, 1);
  give("knollTone", arrays.tones, 1, true);
  give("knollDepth", arrays.depths, 1);
  give("knollFlow", arrays.flows, 3);
  if (arrays.weights) {
    const weights = new InterleavedBuffer(arrays.weights, arrays.weightStride);
    for (let set = 0; 4 * set < arrays.weightStride; ++set)
      geometry.setAttribute(`knollWeights${set}`, new InterleavedBufferAttribute(weights, 4, 4 * set, true));
  }
  return geometry;
}

/** A chunk's own meshes. One that has only lost objects takes them over from the one that it replaces. */
export class Surfaces {
  readonly meshes: Mesh[] = [];
  readonly #perChunk: InstancedBufferAttribute;

  constructor(chunk: Chunk, morphRange: Vec2, shading: Shading, coats: ChunkCoats) {
    this.#perChunk = new InstancedBufferAttribute(new Float32Array([...morphRange, 0]), 3);
    for (const [name, arrays] of Object.entries(chunk.meshes) as [keyof ChunkMeshes, Arrays][]) {
      const coat = coats[name];
      const mesh = shading.dress(new Mesh(geometryOf(arrays, this.#perChunk, boundsOf(chunk)), coat.material), coat);
      mesh.name = name;
      this.meshes.push(mesh);
    }
  }

  setSeams(seams: number): void {
    if (this.#perChunk.getZ(0) === seams) return;
    this.#perChunk.setZ(0, seams).needsUpdate = true;
  }

  dispose(): void {
    for (const { geometry } of this.meshes) geometry.dispose();
  }
}

/** From the chunk's origin. Morphing takes vertices a little beyond the chunk's own ball. */
function boundsOf({ center, origin, radius }: Chunk): Sphere {
  return new Sphere(new Vector3(center[0] - origin[0], center[1] - origin[1], center[2] - origin[2]), 1.05 * radius);
}

/** The objects in a level's range of an eye, and those of them that are in its sight and so in a batch. */
interface Sifted {
  inRange: Instances;
  eye: Vector3;
  instances: Instances;
  sight: Sight;
}

/** The radians by which a sight is widened, so that it can turn a while. */
const turnMargin = 0.15;

/** One rule's objects in a chunk. */
class Crowd {
  /** The levels that are drawn, be it by a batch or by `meshes`. */
  readonly drawn = new Set<DrawnLevel>();
  /** They are made when first needed. Those of a level that is in a batch are only there to meet rays. */
  readonly meshes = new Map<DrawnLevel, InstancedMesh[]>();
  /** For each sifted level that is drawn. */
  readonly sifted = new Map<DrawnLevel, Sifted>();
  /** Around the objects' positions. */
  readonly box: Box3;
  readonly matrices: InstancedBufferAttribute;
  readonly tints: InstancedBufferAttribute;

  /** `cover` is the number of the rule, if it is one of ground cover. */
  constructor(
    readonly instances: Instances,
    readonly cover?: number,
  ) {
    this.box = new Box3(new Vector3(...instances.low), new Vector3(...instances.high));
    this.matrices = new InstancedBufferAttribute(instances.matrices, 16);
    this.tints = new InstancedBufferAttribute(instances.tints, 3);
  }
}

const point = new Vector3();
const localEye = new Vector3();
const sphere = new Sphere();

/** One chunk in the scene. */
export class DrawnChunk extends Group {
  /** Unset once a chunk that replaces this one has them. */
  surfaces: Surfaces | undefined;
  readonly #crowds: Crowd[];
  readonly #bounds: Sphere;

  constructor(
    readonly chunk: Chunk,
    surfaces: Surfaces,
    private readonly batches: Batches,
  ) {
    super();
    this.surfaces = surfaces;
    this.#crowds = [
      ...chunk.instances.map((instances) => new Crowd(instances)),
      ...chunk.cover.map((patches) => new Crowd({ ...patches, rule: "cover", firstObject: 0 }, patches.rule)),
    ];
    this.#bounds = boundsOf(chunk);
    this.position.fromArray(chunk.origin);
    this.matrixAutoUpdate = false;
    this.updateMatrix();
    for (const mesh of surfaces.meshes) this.add(mesh);
  }

  /** Leaves out the levels of which no object is in range. The shader sees to each object. */
  chooseLevels(eye: Vector3, sight: Sight, models: Models): void {
    localEye.subVectors(eye, this.position);
    for (const crowd of this.#crowds) {
      const { min, max } = crowd.box;
      const nearest = crowd.box.distanceToPoint(localEye);
      const furthest = nearest + min.distanceTo(max);
      for (const level of models.levelsOf(crowd.cover ?? crowd.instances.rule)) {
        const isWanted = nearest <= level.far && furthest >= level.near;
        if (isWanted !== crowd.drawn.has(level)) this.#setDrawn(crowd, level, isWanted);
        if (isWanted && level.isSifted) this.#sift(crowd, level, sight);
      }
    }
  }

  hide(): void {
    this.removeFromParent();
    for (const crowd of this.#crowds) for (const level of crowd.drawn) this.#setDrawn(crowd, level, false);
  }

  /** Adds the nearest hit on each object that is drawn. */
  raycastObjects(raycaster: Raycaster, eye: Vector3, into: KnollIntersection[]): void {
    if (!raycaster.ray.intersectsSphere(sphere.copy(this.#bounds).applyMatrix4(this.matrixWorld))) return;
    for (const crowd of this.#crowds) {
      if (crowd.cover !== undefined) continue;
      const nearest = new Map<number, KnollIntersection>();
      for (const level of crowd.drawn) {
        const hits: Intersection[] = [];
        for (const mesh of this.#meshesOf(crowd, level)) mesh.raycast(raycaster, hits);
        for (const hit of hits) {
          const number = crowd.instances.firstObject + (hit.instanceId ?? 0);
          const worldObject = this.chunk.objects[number];
          const range = worldObject ? point.fromArray(worldObject.position).distanceTo(eye) : NaN;
          if (
            worldObject &&
            range >= level.near &&
            range <= level.far &&
            hit.distance < (nearest.get(number)?.distance ?? Infinity)
          )
            nearest.set(number, { ...hit, worldObject });
        }
      }
      into.push(...nearest.values());
    }
  }

  free(): void {
    this.surfaces?.dispose();
    for (const { meshes } of this.#crowds) for (const mesh of [...meshes.values()].flat()) mesh.dispose();
  }

  #setDrawn(crowd: Crowd, level: DrawnLevel, isDrawn: boolean): void {
    const { instances } = crowd;
    crowd.drawn[isDrawn ? "add" : "delete"](level);
    if (level.isSifted) this.#releaseSifted(crowd, level);
    else if (!isBatched(instances, level)) for (const mesh of this.#meshesOf(crowd, level)) mesh.visible = isDrawn;
    else if (isDrawn) this.batches.of(level, instances.rule).admit(instances, this.position);
    else this.batches.of(level, instances.rule).release(instances);
  }

  /** Batches the objects in a level's range and in sight, with margins, and again once the camera has crossed those. */
  #sift(crowd: Crowd, level: DrawnLevel, { forward, halfAngle }: Sight): void {
    const margin = 0.1 * level.far;
    const last = crowd.sifted.get(level);
    const hasStayed = last !== undefined && last.eye.distanceTo(localEye) <= margin;
    const { coverReach } = level;
    if (hasStayed && (!coverReach || forward.angleTo(last.sight.forward) + halfAngle <= last.sight.halfAngle)) return;
    this.#releaseSifted(crowd, level);
    const eye = hasStayed ? last.eye : localEye.clone();
    const inRange = hasStayed
      ? last.inRange
      : instancesWhere(crowd.instances, eye, isBetween(level.near - margin, level.far + margin));
    const sight = { forward: forward.clone(), halfAngle: halfAngle + turnMargin };
    const instances = coverReach ? instancesWhere(inRange, eye, isNearCone(sight, margin + coverReach)) : inRange;
    crowd.sifted.set(level, { inRange, eye, instances, sight });
    this.batches.of(level, instances.rule).admit(instances, this.position);
  }

  #releaseSifted(crowd: Crowd, level: DrawnLevel): void {
    const { instances } = crowd.sifted.get(level) ?? {};
    if (instances) this.batches.of(level, instances.rule).release(instances);
    crowd.sifted.delete(level);
  }

  #meshesOf(crowd: Crowd, level: DrawnLevel): InstancedMesh[] {
    const known = crowd.meshes.get(level);
    if (known) return known;
    const meshes = level.parts.map((part) => instancesOf(part, crowd.matrices, crowd.tints));
    for (const mesh of meshes) {
      mesh.name = crowd.instances.rule;
      mesh.boundingSphere = this.#bounds;
      mesh.visible = false;
      mesh.matrixWorld.copy(this.matrixWorld);
      mesh.matrixWorldNeedsUpdate = true;
      this.add(mesh);
    }
    crowd.meshes.set(level, meshes);
    return meshes;
  }
}
