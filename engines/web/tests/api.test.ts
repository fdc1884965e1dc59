// The package in Node, as it was installed outside the checkout. KNOLL_SOURCE_DIR is the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { KnollError, load, type Chunk, type StreamEvent, type Streamer, type Viewer, type WorldObject } from "knoll";

import { inSource, woods } from "./support.js";

const knoll = await load();
const eye: Viewer = { position: [0, 20, 0], radius: 300 };
const refusal = (code: string, words: RegExp) => (error: unknown) =>
  error instanceof KnollError && error.code === code && words.test(error.message);

/** What a host knows once it has followed a streamer's events. */
class Picture {
  readonly shown = new Map<bigint, { chunk: Chunk; indices: Uint32Array | undefined }>();
  readonly near = new Set<bigint>();
  readonly events: StreamEvent[] = [];

  async follow(streamer: Streamer, viewer = eye): Promise<unknown[]> {
    for await (const event of streamer.settle(viewer)) {
      this.events.push(event);
      if (event.type === "shown") this.shown.set(event.id, { chunk: event.chunk, indices: event.indices.ground });
      if (event.type === "hidden") this.shown.delete(event.id);
      if (event.type === "entered") this.near.add(event.object.id);
      if (event.type === "exited") this.near.delete(event.object.id);
    }
    return [...this.shown.values()]
      .map(
        ({ chunk, indices }) =>
          [`${chunk.level} ${chunk.key.join()}`, chunk.meshes, chunk.objects, chunk.instances, indices] as const,
      )
      .sort(([a], [b]) => a.localeCompare(b));
  }
}

test("a world of each kind has the native build's hash", () => {
  const recorded = readFileSync(inSource("tests/recipes/hashes.txt"), "utf8").split("\n");
  for (const name of ["desert", "moon", "skirmish", "asteroid"]) {
    using world = knoll.preset(name).compile();
    assert.ok(recorded.includes(`${world.hash()} ${name}`), name);
  }
  assert.ok(recorded.includes(`${knoll.preset("desert").set("seed", "forêt").compile().hash()} desert, seed forêt`));
});

test("a world with erosion is compiled in a worker, with progress, and has the native hash", async () => {
  const stages = new Set<string>();
  using world = await knoll.preset("island").compileAsync({ onProgress: (stage) => stages.add(stage) });
  assert.ok(readFileSync(inSource("tests/recipes/hashes.txt"), "utf8").includes(`${world.hash()} island\n`));
  assert.ok(stages.size > 1);
  const river = world.waters().find(({ isLake }) => !isLake);
  assert.ok(river && (river.points.at(0)?.[1] ?? 0) > (river.points.at(-1)?.[1] ?? Infinity));
});

test("a world tells the biome at a point", () => {
  const land = 'format = 2\nkind = "endless"\nheight = [{ type = "noise" }]\n';
  using world = knoll.recipe(`${land}biomes = [{ name = "bog" }]\nzones.bog = [{ points = [[0, 0]] }]`).compile();
  assert.deepEqual(world.biomes, ["bog"]);
  assert.deepEqual(world.biome([0, 0, 0]), { name: "bog", index: 0, weight: 1 });
  assert.equal(world.biome([500, 0, 0]), undefined);
});

test("a recipe asks for the files that it includes, and workers and packs get them too", async () => {
  const start = 'format = 2\nkind = "endless"\nheight = [{ name = "hills", type = "noise" }]\n';
  const pines = 'scatter = [{ name = "pines", model = "pine", min_distance = 20 }]';
  const wanted = knoll.recipe(start + pines).compile();
  using recipe = knoll.recipe(`${start}include = ["lib/wood.toml"]`);
  assert.throws(() => recipe.compile(), refusal("data", /cannot include 'lib\/wood.toml'/));
  assert.equal(recipe.missingInclude(), "lib/wood.toml");
  assert.equal(recipe.addInclude("lib/wood.toml", 'include = "pines.toml"').missingInclude(), "lib/pines.toml");
  assert.equal(recipe.addInclude("lib/pines.toml", new TextEncoder().encode(pines)).missingInclude(), undefined);
  const unpacked = knoll.recipe(await recipe.pack());
  const worlds = [recipe.compile(), await recipe.compileAsync(), unpacked.compile()];
  for (const world of worlds) assert.equal(world.hash(), wanted.hash());
});

test("endless land has rivers, which flow", () => {
  const world = knoll.recipe(readFileSync(inSource("tests/recipes/watershed_endless.toml"), "utf8")).compile();
  assert.equal(world.prepare([0, 0, 0], 0), false);
  assert.equal(world.prepare([0, 0, 0], 10000), true);
  const river = world.waters({ center: [0, 0, 0], size: [3000, 3000] }).find(({ isLake }) => !isLake);
  const flows = river?.points.map((point) => world.flow(point)) ?? [];
  assert.ok(flows.some(({ depth, velocity }) => depth > 0 && Math.hypot(...velocity) > 0));
});

test("every call of knoll.h is wrapped, but for those about threads and borrowed chunks", () => {
  const folder = inSource("engines/web/src");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => name.endsWith(".ts") && name !== "abi.ts",
  );
  const text = files.map((name) => readFileSync(`${folder}/${name}`, "utf8")).join();
  const calls = readFileSync(inSource("include/knoll/knoll.h"), "utf8").match(
    /(?<=^KNOLL_API knoll_status knoll_)\w+(?<!_init)(?=\()/gm,
  );
  const isWrapped = (call: string): boolean => new RegExp(`abi\\.${call.replaceAll("_", "")}\\b`, "i").test(text);
  assert.deepEqual(
    calls?.filter((call) => !isWrapped(call)),
    ["job_run", "chunk_share"],
  );
});

// The target is 1.2 MB, which docs/web.md reports as missed. This only guards against more growth.
test("the download has not grown past 1.25 MB", (context) => {
  const sizes = ["knoll.wasm", "index.js", "shared.js", "three.js"].map(
    (name) => gzipSync(readFileSync(`node_modules/knoll/${name}`), { level: 9 }).length,
  );
  context.diagnostic(`gzipped bytes: ${sizes.join(" + ")}`);
  assert.ok(sizes.reduce((a, b) => a + b) <= 1.25e6);
});

test("a fault has its line and column, on this thread and from a worker", async () => {
  const text = 'format = 2\nkind = "endless"\n# é🌲\nspacing = -1\n[[height]]\ntype = "noise"\n';
  const isPlaced = (error: unknown): boolean =>
    error instanceof KnollError && error.code === "data" && error.line === 4 && error.column === 11;
  assert.throws(() => knoll.recipe(text).compile(), isPlaced);
  await assert.rejects(knoll.recipe(text).compileAsync(), isPlaced);
  assert.throws(() => knoll.recipe("spacing = 1e999"), refusal("data", /:1:.*1e999/));
  assert.throws(() => knoll.recipe("seed = ", "mine.toml"), refusal("data", /mine\.toml:1/));
  assert.throws(() => knoll.preset("dessert"), refusal("argument", /did you mean 'desert'/));
});

test("edits to a recipe keep its comments, and JavaScript's values become TOML", async () => {
  using recipe = knoll.recipe(`# Mine.\n${woods}`);
  recipe
    .set("look.sun_color", "#ff0000")
    .set("scatter.trees.scale", [1, 2])
    .set("look.shadows", false)
    .rename("scatter.trees", "pines");
  recipe.insert("height", 1, "constant").move("height", 1, 0).remove("height.0");
  assert.ok(recipe.text.startsWith("# Mine.\n"));
  assert.deepEqual(recipe.parameters().find(({ path }) => path === "scatter.0.scale")?.numbers, [1, 2, 0]);
  using world = knoll.recipe(await recipe.pack()).compile();
  assert.deepEqual(
    [world.setting("look.sun_color"), world.setting("look.shadows"), world.rules[0]?.name],
    [[1, 0, 0], 0, "pines"],
  );
  assert.throws(() => recipe.set("seed", NaN), refusal("argument", /finite/));
});

test("queries agree with the finest mesh far from the origin", () => {
  using world = knoll.recipe(woods).set("world_scale", 2).compile();
  const chunk = world.chunk([3e9, 0, -7e8]);
  assert.ok(chunk?.meshes.ground);
  const [x = 0, y = 0, z = 0] = chunk.origin.map(
    (origin, axis) => origin + (chunk.meshes.ground?.positions[3 * 700 + axis] ?? 0),
  );
  const near = (a: number | undefined, b: number): void =>
    assert.ok(Math.abs((a ?? NaN) - b) < 1e-3, `${a} is not ${b}`);
  near(world.ground({ x, y: 0, z }).altitude, y);
  near(world.castRay([x, y + 50, z], [0, -1, 0], 100)?.distance, 50);
  const grid = { origin: [x, 0, z], step: [2, 2, 2], count: [2, 1, 2] };
  near(world.heightGrid(grid)[0], y);
  near(world.sampleGrid("height", grid)[0], y / 2);
  near(world.sample("height", [[x, 0, z]])[0], y / 2);
  assert.equal(world.castRay([x, y + 50, z], [0, 1, 0], 100), undefined);
  const inArea = world.objects({ center: [x, 0, z], size: [400, 400] }, "trees").map(({ id }) => id);
  assert.ok(chunk.objects.length > 0 && chunk.objects.every(({ id }) => inArea.includes(id)));
  assert.deepEqual(world.collisionChunk([x, 0, z])?.key, chunk.key);
  assert.equal(world.collisionShapes("trees")[0]?.type, "capsule");
  assert.ok(world.model("trees").levels.every(({ parts }) => parts.length > 0));
  const { pixels } = world.drawMap({ width: 4, rows: 2, area: { center: [x, 0, z], size: [40, 20] } });
  assert.deepEqual([pixels.length, pixels[3]], [32, 255]);
  assert.ok(world.material(world.materials[0] ?? "").color);
});

test("sites, lanes and cells can be read and changed", () => {
  using desert = knoll.preset("desert").compile();
  const area = { center: [0, 0, 0], size: [256, 256] };
  assert.ok(desert.lanes(area).some((line) => line.length > 1));
  assert.equal(desert.requestSites("turret", area, 2).sites.length, 2);
  assert.ok(desert.shortfalls(area).every(({ isWarning }) => isWarning));
  using map = knoll.preset("skirmish").compile();
  const { values, width } = map.readCells(0, 0, 64, 64);
  const [column, row] = [values.indexOf(1) % width, Math.floor(values.indexOf(1) / width)];
  assert.notEqual(map.clearCell(column, row), undefined);
  assert.deepEqual([map.clearCell(column, row), map.readCells(column, row, 1, 1).values[0]], [undefined, 0]);
});

test("a player's dig reaches the server, and a save brings it back", () => {
  const open = () => knoll.recipe(woods).set("sea_level", -100).compile();
  using server = open(),
    player = open(),
    later = open();
  player.setPlayer(1);
  const { position, altitude } = player.ground([0, 0, 0]);
  const dug = [...player.brush({ position, radius: 6 }).removed.values()].reduce((a, b) => a + b);
  assert.ok(Math.abs(dug / ((2 / 3) * Math.PI * 6 ** 3) - 1) < 0.2, `half a ball is not ${dug}`);
  const sent = player.editsSince(0);
  assert.ok(sent && !player.editsSince(sent.point) && player.editsInfo().pending === 1);
  server.applyEdits(1, sent.message);
  assert.deepEqual(later.loadEdits(server.saveEdits()), []);
  assert.ok(later.ground(position).altitude < altitude - 5);
});

for (const morphs of [false, true]) {
  test(`workers give the chunks that this thread would, through edits, ${morphs ? "with" : "without"} morphs`, async () => {
    using world = await knoll.recipe(woods).compileAsync();
    using local = world.stream({ workers: 0, morphs, detailDistance: 40 });
    using remote = world.stream({ workers: 2, morphs, detailDistance: 40 });
    const [here, there] = [new Picture(), new Picture()];
    for (const streamer of [local, remote]) streamer.watch("trees", 50);
    assert.deepEqual(await there.follow(remote), await here.follow(local));
    const [tree] = world.objects({ center: [0, 0, 0], size: [50, 50] }) as [WorldObject];
    assert.ok(there.near.has(tree.id));
    world.removeObject(tree);
    world.brush({ position: world.ground([-150, 0, 90]).position, radius: 9 });
    assert.deepEqual(await there.follow(remote), await here.follow(local));
    assert.ok(there.shown.size > 8 && !there.near.has(tree.id));
    assert.deepEqual(there.near, here.near);
  });
}

test("a chunk with too many objects to copy in one step comes from a worker whole", async () => {
  using world = await knoll.recipe(woods).set("spacing", 4).set("scatter.trees.min_distance", 1.5).compileAsync();
  using streamer = world.stream({ workers: 1 });
  const picture = new Picture();
  const viewer = { position: [128, 20, 128], radius: 40 };
  const here = world.chunk(viewer.position) ?? assert.fail();
  const streamed = async (): Promise<Chunk | undefined> => {
    await picture.follow(streamer, viewer);
    return [...picture.shown.values()].find(({ chunk }) => chunk.level === 0 && chunk.key.join() === "0,0,0")?.chunk;
  };
  assert.ok(here.objects.length > 10000);
  assert.deepEqual((await streamed())?.instances, here.instances);
  // The chunk that replaces it comes from the streamer's own copy of the list.
  world.removeObject(here.objects.at(-1) ?? assert.fail());
  assert.deepEqual((await streamed())?.objects, here.objects.slice(0, -1));
});

test("a streamer with workers goes over to another world, and outlives both", async () => {
  const [first, second] = [knoll.recipe(woods).compile(), knoll.recipe(woods).set("seed", 9).compile()];
  using streamer = first.stream({ workers: 1 });
  using fresh = second.stream({ workers: 0 });
  const picture = new Picture();
  await picture.follow(streamer);
  streamer.replaceWorld(second);
  for (const world of [first, second]) world.dispose();
  assert.deepEqual(await picture.follow(streamer), await new Picture().follow(fresh));
  assert.ok(picture.events.some(({ type, world }) => type === "replaced" && world === second));
  assert.throws(() => first.hash(), refusal("argument", /disposed/));
});

test("a look from a worker is the one that this thread makes", async () => {
  using world = knoll.recipe(woods).compile();
  using here = world.look(64),
    there = await world.lookAsync(64);
  assert.deepEqual(there.images, here.images);
  assert.deepEqual(there.values({ eye: [1, 2, 3] }), here.values({ eye: [1, 2, 3] }));
  assert.match(knoll.shaderText(), /knoll_ground_begin/);
});

test("a heavy recipe can be cancelled, and the next one is made", async () => {
  const heavy = knoll.preset("island").set("spacing", 1);
  const stop = new AbortController();
  await assert.rejects(heavy.compileAsync({ signal: stop.signal, onProgress: () => stop.abort() }), {
    name: "AbortError",
  });
  assert.throws(() => heavy.compile({ onProgress: () => assert.fail("enough") }), /enough/);
  assert.equal((await knoll.recipe(woods).compileAsync()).kind, "endless");
});

test("sizes that overflow 32 bits are refused", () => {
  using world = knoll.preset("skirmish").compile();
  const grid = (count: number[]) => ({ origin: [0, 0, 0], step: [1, 1, 1], count });
  for (const call of [
    () => world.sampleGrid("height", grid([65536, 1, 65536])),
    () => world.heightGrid(grid([2 ** 32 + 1, 1, 1])),
    () => world.readCells(0, 0, 65536, 65536),
    () => world.drawMap({ width: 32768, rows: 32768 }),
    () => world.chunk([0, 0, 0], { level: 2 ** 32 }),
    () => world.setPlayer(-1),
  ])
    assert.throws(call, refusal("argument", /limit|whole number/));
  const vast = knoll.preset("island").set("spacing", 0.13);
  assert.throws(() => vast.compile(), refusal("data", /memory/));
});

test("a route on the continent leads from the middle of one town to that of the next", () => {
  using world = knoll.preset("continent").compile();
  const [from, to] = world.settlements([0, 0, 0], 2);
  assert.ok(from && to && from.id !== to.id && from.buildings > 0);
  const route = world.route(from.position, to.position);
  const apart = (a: readonly number[] = [], b: readonly number[]) => Math.hypot(...b.map((x, i) => x - (a[i] ?? NaN)));
  assert.ok(apart(route[0], from.position) < 1 && apart(route.at(-1), to.position) < 1);
});

test("running out of memory is an error, after which the runtime still works", async () => {
  const own = await load();
  using world = own.recipe(woods).compile();
  const before = world.ground([1, 0, 1]);
  assert.throws(
    () => world.heightGrid({ origin: [0, 0, 0], step: [1, 1, 1], count: [2 ** 29 - 1, 1, 1] }),
    refusal("memory", /out of memory/),
  );
  // A smaller memory makes the runtime's own allocations fail, without the test needing gigabytes.
  const program = `import { load } from "knoll";
    const knoll = await load();
    try { knoll.preset("island").set("spacing", 0.5).compile(); } catch (error) { console.log(error.code); }
    console.log(knoll.preset("desert").compile().kind);`;
  const output = execFileSync(process.execPath, ["--wasm-max-mem-pages=512", "--input-type=module", "-e", program], {
    encoding: "utf8",
  });
  assert.equal(output, "memory\nendless\n");
  assert.deepEqual(world.ground([1, 0, 1]), before);
});
