// Instanced draws of objects. A chunk has few of most rules, so those of many chunks are gathered into one draw.

import { DynamicDrawUsage, Group, InstancedBufferAttribute, InstancedMesh, Sphere, Vector3 } from "three";

import type { Instances } from "../index.js";
import type { DrawnLevel, DrawnPart } from "./models.js";

/** A batch is never culled and has to copy its objects, which pays only while they cost less than a draw does. */
const mostBatched = { objects: 512, triangles: 16384 };

const offset = new Vector3();

export function instancesOf(
  part: DrawnPart,
  matrices: InstancedBufferAttribute,
  tints: InstancedBufferAttribute,
): InstancedMesh {
  const mesh = new InstancedMesh(part.geometry, [], 0);
  part.dress(mesh);
  mesh.instanceMatrix = matrices;
  mesh.instanceColor = tints;
  mesh.count = matrices.count;
  return mesh;
}

export function isBatched({ count }: Instances, { triangles }: DrawnLevel): boolean {
  return count <= mostBatched.objects && count * triangles <= mostBatched.triangles;
}

/** A cone that holds a camera's picture. */
export interface Sight {
  forward: Vector3;
  /** In radians. */
  halfAngle: number;
}

/** Whether a point is between two distances from the origin. */
export const isBetween = (near: number, far: number) => (point: Vector3) =>
  point.length() >= near && point.length() <= far;

/** Whether a point is within `room` of a cone whose tip is the origin. It may be true of a few more behind the tip. */
export function isNearCone({ forward, halfAngle }: Sight, room: number): (point: Vector3) => boolean {
  const angle = Math.min(halfAngle, Math.PI);
  const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
  return (point) => {
    const ahead = point.dot(forward);
    return Math.sqrt(Math.max(point.lengthSq() - ahead * ahead, 0)) * cosine - ahead * sine <= room;
  };
}

/** Those of a chunk's objects whose offsets from an eye pass a test. The eye is measured from the chunk's origin. */
export function instancesWhere(all: Instances, eye: Vector3, passes: (offset: Vector3) => boolean): Instances {
  const chosen: number[] = [];
  for (let i = 0; i < all.count; ++i) if (passes(offset.fromArray(all.matrices, 16 * i + 12).sub(eye))) chosen.push(i);
  const pick = (values: Float32Array, size: number): Float32Array => {
    const picked = new Float32Array(size * chosen.length);
    for (const [to, from] of chosen.entries()) picked.set(values.subarray(size * from, size * (from + 1)), size * to);
    return picked;
  };
  return { ...all, count: chosen.length, matrices: pick(all.matrices, 16), tints: pick(all.tints, 3) };
}

interface Member {
  instances: Instances;
  /** Of its chunk. */
  origin: Vector3;
  /** The number of its first object in the batch. */
  first: number;
}

/** One level of one rule's model, drawn for any number of chunks. It stays near the eye, since its matrices are floats. */
export class Batch extends Group {
  declare children: InstancedMesh[];
  readonly #members: Member[] = [];
  #count = 0;
  #matrices = new InstancedBufferAttribute(new Float32Array(0), 16);
  #tints = new InstancedBufferAttribute(new Float32Array(0), 3);

  constructor(
    private readonly level: DrawnLevel,
    rule: string,
  ) {
    super();
    this.name = rule;
    this.matrixAutoUpdate = false;
  }

  admit(instances: Instances, origin: Vector3): void {
    const member = { instances, origin, first: this.#count };
    if (this.#count + instances.count > this.#matrices.count) this.#grow(2 * (this.#count + instances.count));
    this.#members.push(member);
    this.#count += instances.count;
    this.#matrices.set(instances.matrices, 16 * member.first);
    this.#tints.set(instances.tints, 3 * member.first);
    this.#place(member);
    this.#noteChange(member.first);
  }

  release(instances: Instances): void {
    const number = this.#members.findIndex((member) => member.instances === instances);
    const first = this.#members[number]?.first;
    if (first === undefined) return;
    for (const { array, itemSize } of [this.#matrices, this.#tints])
      array.copyWithin(itemSize * first, itemSize * (first + instances.count), itemSize * this.#count);
    this.#members.splice(number, 1);
    for (const member of this.#members.slice(number)) member.first -= instances.count;
    this.#count -= instances.count;
    this.#noteChange(first);
  }

  /** Moves to the eye if that is further away than `leeway`. */
  follow(eye: Vector3, leeway: number): void {
    if (this.position.distanceTo(eye) <= leeway) return;
    this.position.copy(eye);
    this.updateMatrix();
    for (const member of this.#members) this.#place(member);
    this.#noteChange(0);
  }

  free(): void {
    for (const mesh of this.children) mesh.dispose();
    this.clear();
  }

  #place({ instances: { matrices, count }, origin, first }: Member): void {
    const { x, y, z } = offset.subVectors(origin, this.position);
    const { array } = this.#matrices;
    for (let from = 12, to = 16 * first + 12; from < 16 * count; from += 16, to += 16) {
      array[to] = (matrices[from] ?? 0) + x;
      array[to + 1] = (matrices[from + 1] ?? 0) + y;
      array[to + 2] = (matrices[from + 2] ?? 0) + z;
    }
  }

  /** three.js cannot resize a buffer, so the meshes are made again. */
  #grow(capacity: number): void {
    const grown = ({ array, itemSize }: InstancedBufferAttribute): InstancedBufferAttribute =>
      new InstancedBufferAttribute(new Float32Array(itemSize * capacity), itemSize)
        .set(array)
        .setUsage(DynamicDrawUsage);
    this.#matrices = grown(this.#matrices);
    this.#tints = grown(this.#tints);
    this.free();
    for (const part of this.level.parts) {
      const mesh = instancesOf(part, this.#matrices, this.#tints);
      mesh.name = this.name;
      mesh.frustumCulled = false;
      // three.js sorts by it, and would otherwise work it out from all the matrices.
      mesh.boundingSphere = new Sphere();
      mesh.matrixWorldNeedsUpdate = true;
      this.add(mesh);
    }
  }

  /** Has the objects from a number on uploaded, with any that are still waiting for that. */
  #noteChange(first: number): void {
    this.visible = this.#count > 0;
    for (const mesh of this.children) mesh.count = this.#count;
    for (const attribute of [this.#matrices, this.#tints]) {
      const start = Math.min(attribute.itemSize * first, attribute.updateRanges[0]?.start ?? Infinity);
      const length = attribute.itemSize * this.#count - start;
      if (length <= 0) continue;
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(start, length);
      attribute.needsUpdate = true;
    }
  }
}

/** One world's batches. */
export class Batches extends Group {
  declare children: Batch[];
  readonly #byLevel = new Map<DrawnLevel, Batch>();

  of(level: DrawnLevel, rule: string): Batch {
    const known = this.#byLevel.get(level);
    if (known) return known;
    const batch = new Batch(level, rule);
    this.#byLevel.set(level, batch);
    batch.matrixWorldNeedsUpdate = true;
    this.add(batch);
    return batch;
  }
}
