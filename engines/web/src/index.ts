export { KnollError, type ErrorCode } from "./errors.js";
export { load, type Knoll, type LoadOptions, type Preset } from "./knoll.js";

export type {
  Biome,
  CellsInfo,
  Diagnostic,
  EditsInfo,
  Flow,
  LookValues,
  ModelRange,
  Piece,
  Settlement,
} from "./abi.js";
export type { Cells, Chunk, CoverInstances, Instances, WorldObject } from "./chunk.js";
export type { Progress } from "./instance.js";
export type { Look, LookImage, LookImages, View } from "./look.js";
export type { ChunkMeshes, Image, Mesh } from "./meshes.js";
export type { CollisionShape, Material, Model, ModelLevel, ModelPart, Rule, Sampler, TextureMap } from "./models.js";
export type { Area, DrawnMap, MapOptions, Grid, Ground, Points, RayHit, Road, Water } from "./queries.js";
export type { AsyncCompileOptions, CompileOptions, Parameter, Recipe, Value } from "./recipe.js";
export type {
  ChunkEvent,
  ObjectEvent,
  Streamer,
  StreamEvent,
  StreamerOptions,
  StreamerStats,
  Viewer,
} from "./streamer.js";
export type { Point, Vec2, Vec3, Vec4 } from "./values.js";
export type { Brush, ChunkOptions, Report, World } from "./world.js";
