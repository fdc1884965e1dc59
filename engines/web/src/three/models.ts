import {
  BufferAttribute,
  BufferGeometry,
  ClampToEdgeWrapping,
  Color,
  DataTexture,
  DoubleSide,
  FrontSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Vector2,
  type InstancedMesh,
  type Mesh,
} from "three";

import type { Image, Model, ModelLevel, ModelPart, TextureMap, World } from "../index.js";
import type { Shading } from "./materials.js";
import * as shaders from "./shaders.js";

export interface DrawnPart {
  geometry: BufferGeometry;
  /** Gives instances of it their material. */
  dress(mesh: InstancedMesh): void;
}

/** A level of detail, which is drawn between two distances. */
export interface DrawnLevel {
  near: number;
  far: number;
  parts: DrawnPart[];
  /** Of one object. */
  triangles: number;
  /** It has so many triangles for so short a range that only a chunk's objects near that range are handed over. */
  isSifted: boolean;
  /** For ground cover, how far a patch reaches from its position. It casts no shadow, so it is needed only in sight. */
  coverReach?: number;
}

function drawnLevel(near: number, far: number, parts: DrawnPart[], isSifted = false): DrawnLevel {
  const corners = parts.map(({ geometry }) => (geometry.index ?? geometry.attributes.position)?.count ?? 0);
  return { near, far, parts, isSifted, triangles: corners.reduce((sum, count) => sum + count, 0) / 3 };
}

function reachOf(positions: Float32Array): number {
  let reach = 0;
  for (let i = 0; i < positions.length; i += 3) reach = Math.max(reach, Math.hypot(...positions.subarray(i, i + 3)));
  return reach;
}

const wrappings = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };

/** One world's models, as geometries and materials. */
export class Models {
  readonly #levels = new Map<string | number, DrawnLevel[]>();
  readonly #textures = new Map<Image, Map<string, DataTexture>>();
  readonly #owned: { dispose(): void }[] = [];

  constructor(private readonly shading: Shading) {}

  /** `own` is the user's mesh for the rule, or null if it is not to be drawn. */
  add(world: World, rule: string, detailDistance: number, own: Mesh | null | undefined): DrawnLevel[] {
    const { levels } = own === null ? { levels: [] } : world.model(rule, detailDistance);
    const drawn = own
      ? [usersLevel(own, levels[0]?.fade[1] ?? Infinity)]
      : levels.flatMap((level) => this.#levelOf(level));
    this.#levels.set(rule, drawn);
    return drawn;
  }

  addCover(rule: number, { levels }: Model): DrawnLevel[] {
    const drawn = levels.flatMap((level) => this.#levelOf(level, true));
    this.#levels.set(rule, drawn);
    return drawn;
  }

  /** Ground cover goes by its number. */
  levelsOf(rule: string | number): readonly DrawnLevel[] {
    return this.#levels.get(rule) ?? [];
  }

  dispose(): void {
    for (const resource of this.#owned.splice(0)) resource.dispose();
  }

  #levelOf(level: ModelLevel, isCover = false): DrawnLevel[] {
    const [from, to] = level.drawn;
    if (from === to) return [];
    const parts = level.parts.map((part) => this.#partOf(part, level, !isCover));
    const isNearPlant = to < level.fade[1] && level.parts.some((part) => part.limbs !== undefined);
    const own = drawnLevel(0.9 * from, to, parts, isCover || isNearPlant);
    if (isCover) own.coverReach = 1.2 * Math.max(0, ...level.parts.map(({ positions }) => reachOf(positions)));
    return [own];
  }

  #partOf(part: ModelPart, { drawn, fade }: ModelLevel, castsShadow: boolean): DrawnPart {
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(part.indices, 1));
    const give = (name: string, array: Float32Array | undefined, size: number): void => {
      if (array) geometry.setAttribute(name, new BufferAttribute(array, size));
    };
    give("position", part.positions, 3);
    give("normal", part.normals, 3);
    give("color", part.colors, 3);
    give("knollAlpha", part.alphas, 1);
    give("knollLimb", part.limbs, 4);
    const [map = null, normalMap = null, emissiveMap = null, roughnessMap = null] = [
      part.colorMap,
      part.normalMap,
      part.emissiveMap,
      part.roughnessMap,
    ].map((one, channel) => {
      give(channel === 0 ? "uv" : `uv${channel}`, one?.uvs, 2);
      return one && this.#textureOf(one, channel, part.cutoff);
    });
    const coat = this.shading.coat(
      shaders.modelPart,
      {
        color: new Color(...part.color),
        emissive: new Color(...part.emissive),
        vertexColors: part.colors !== undefined,
        ...{ map, normalMap, emissiveMap, roughnessMap, metalnessMap: roughnessMap },
        // An image's top row comes first, so v runs down.
        normalScale: new Vector2(part.normalScale, -part.normalScale),
        roughness: part.roughness,
        metalness: part.metalness,
        side: part.isDoubleSided ? DoubleSide : FrontSide,
        transparent: part.isBlended,
      },
      {
        castsShadow: castsShadow && !part.isBlended,
        uniforms: {
          knollDrawnAndFade: { value: [...drawn, ...fade].map((distance) => Math.min(distance, 1e30)) },
          knollPart: { value: [part.glow, part.cutoff, part.opacity] },
        },
      },
    );
    for (const material of [coat.material, coat.depth]) {
      if (!material) continue;
      if (part.alphas) material.defines = { ...material.defines, KNOLL_ALPHAS: "" };
      if (part.limbs) material.defines = { ...material.defines, KNOLL_PLANT: "" };
      this.#owned.push(material);
    }
    this.#owned.push(geometry);
    return { geometry, dress: (mesh) => this.shading.dress(mesh, coat) };
  }

  #textureOf({ image, sampler, mipmaps }: TextureMap, channel: number, cutoff: number): DataTexture {
    const uses = this.#textures.get(image) ?? new Map<string, DataTexture>();
    const use = JSON.stringify([sampler, channel, mipmaps && cutoff]);
    const known = uses.get(use);
    if (known) return known;
    const texture = new DataTexture(image.pixels, image.width, image.rows);
    texture.channel = channel;
    texture.colorSpace = channel % 2 === 0 ? SRGBColorSpace : NoColorSpace;
    texture.wrapS = wrappings[sampler.wrapU];
    texture.wrapT = wrappings[sampler.wrapV];
    texture.magFilter = sampler.isNearest ? NearestFilter : LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    texture.generateMipmaps = !mipmaps;
    texture.mipmaps = mipmaps?.map(({ pixels, width, rows }) => ({ data: pixels, width, height: rows })) ?? [];
    texture.needsUpdate = true;
    this.#textures.set(image, uses.set(use, texture));
    this.#owned.push(texture);
    return texture;
  }
}

function usersLevel({ geometry, material }: Mesh, far: number): DrawnLevel {
  const dress = (mesh: InstancedMesh): void => {
    mesh.material = material;
    mesh.castShadow = mesh.receiveShadow = true;
  };
  return drawnLevel(0, far, [{ geometry, dress }]);
}
