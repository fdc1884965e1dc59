import type { Intersection, Light, Mesh, Object3DEventMap } from "three";

import type { Ground, StreamerOptions, World, WorldObject } from "../index.js";

export interface KnollWorldOptions extends Pick<
  StreamerOptions,
  "workers" | "detailDistance" | "maxError" | "cacheBytes"
> {
  /** "high" blends more materials in a pixel, and has finer shadows, air and waves. The default suits a phone. */
  quality?: "mobile" | "high";
  /** The most pixels along a side of the ground's textures; by default 1,024. */
  textureSize?: number;
  /** Milliseconds of each frame for streaming; by default 1. */
  frameBudget?: number;
  /** Whether to draw the recipe's grass, flowers and pebbles; by default true. */
  cover?: boolean;
  /** Whether to draw the recipe's sky behind the scene; by default true. */
  sky?: boolean;
  /** Whether to add the recipe's sun and sky light to the scene; by default true. */
  lights?: boolean;
  /** A light of your own, whose direction the sky and the haze follow. It turns `lights` off by default. */
  sun?: Light;
  /** How far from the camera the recipe's sun casts shadows. By default it grows with the camera's height. */
  shadowDistance?: number;
  /** By a rule's name: a mesh of your own to draw its objects with, or null to leave them out. */
  models?: Readonly<Record<string, Mesh | null>>;
}

export interface KnollWorldEventMap extends Object3DEventMap {
  /** A world is drawn from this frame on: the first, or one from `replaceWorld`. */
  shown: { world: World };
  /** All that the camera wants has come to be shown. */
  settled: object;
  /** These three come after `watch`. */
  objectentered: { object: WorldObject };
  objectexited: { object: WorldObject; isGone: boolean };
  objectmoved: { object: WorldObject };
}

/** What a `Raycaster` gives for a KnollWorld. Its `point` is in the scene, and the rest in the world. */
export interface KnollIntersection extends Intersection {
  /** If it met the ground. */
  ground?: Ground;
  /** If it met a tree, a rock or a building. */
  worldObject?: WorldObject;
}
