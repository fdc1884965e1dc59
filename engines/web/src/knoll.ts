import * as abi from "./abi.js";
import { KnollError, refuse } from "./errors.js";
import { collect, Instance } from "./instance.js";
import { Recipe } from "./recipe.js";
import { dismiss, Pool, RemoteWorker } from "./workers/pool.js";
import { builtIn } from "./workers/platform.js";

export interface LoadOptions {
  /** Where `knoll.wasm` is, or its bytes. By default it is beside this package's JavaScript. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
}

export interface Preset {
  name: string;
  /** A sentence about it. */
  summary: string;
}

/** The runtime. One is enough for any number of worlds. */
export class Knoll {
  /** Such as "0.2.0". */
  readonly version: string;
  readonly presets: readonly Preset[];
  readonly #instance: Instance;
  readonly #pool: Pool;

  /** @internal */
  constructor(instance: Instance, pool: Pool) {
    this.#instance = instance;
    this.#pool = pool;
    this.version = instance.textAt(instance.exports.knoll_version());
    this.presets = collect((index) => abi.presetAt(instance, index));
  }

  /** A recipe that is built in, such as "desert". */
  preset(name: string): Recipe {
    return new Recipe(this.#instance, abi.recipePreset(this.#instance, name), this.#pool, name);
  }

  /** A recipe from its text, or from the bytes of its file or of a pack. `name` is what errors call it. */
  recipe(source: string | Uint8Array | ArrayBuffer, name = "recipe"): Recipe {
    const bytes =
      typeof source === "string"
        ? new TextEncoder().encode(source)
        : source instanceof ArrayBuffer
          ? new Uint8Array(source)
          : source;
    if (!ArrayBuffer.isView(bytes)) refuse("a recipe must be a string, a Uint8Array or an ArrayBuffer");
    const address = abi.recipeLoad(this.#instance, bytes, name);
    return new Recipe(
      this.#instance,
      address,
      this.#pool,
      name,
      typeof source === "string" ? undefined : new Uint8Array(bytes),
    );
  }

  /** The shader functions of the look, for a renderer of your own. HLSL needs its prelude before the GLSL. */
  shaderText(which: "glsl" | "hlsl-prelude" = "glsl"): string {
    return abi.shaderText(this.#instance, which === "glsl" ? abi.SHADERS_GLSL : abi.SHADERS_HLSL_PRELUDE);
  }
}

function usualPlace(): URL {
  // Before version 8, Vite's server moves a package's JavaScript into this folder, and leaves its other files behind.
  const [before, after] = import.meta.url.split("/.vite/deps/");
  return after === undefined ? new URL("./knoll.wasm", import.meta.url) : new URL(`${before ?? ""}/knoll/knoll.wasm`);
}

async function compile(wasm: NonNullable<LoadOptions["wasm"]>): Promise<WebAssembly.Module> {
  if (wasm instanceof ArrayBuffer || ArrayBuffer.isView(wasm)) return WebAssembly.compile(wasm as BufferSource);
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return wasm;
  const files = builtIn("node:fs/promises");
  if (files && !/^(https?|data):/.test(String(wasm))) return WebAssembly.compile(await files.readFile(wasm));
  const response = await fetch(wasm);
  if (!response.ok) throw new KnollError("system", `could not fetch ${response.url}: status ${response.status}`);
  // Compiling while it downloads needs a media type that not every host sends.
  const isTyped = response.headers.get("content-type") === "application/wasm";
  return isTyped ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** Nearly every page needs a worker, which can start during the download. */
function earlyWorker(): RemoteWorker | undefined {
  try {
    return builtIn("node:worker_threads") ? undefined : new RemoteWorker();
  } catch {
    // The call that needs one will say why there are none.
    return undefined;
  }
}

/** Fetches and starts the runtime. It needs WebAssembly with SIMD and exceptions. */
export async function load(options: LoadOptions = {}): Promise<Knoll> {
  const compiling = compile(options.wasm ?? usualPlace());
  const early = earlyWorker();
  try {
    const module = await compiling;
    return new Knoll(await Instance.create(module), new Pool(module, early));
  } catch (error) {
    if (early) dismiss(early);
    throw error;
  }
}
