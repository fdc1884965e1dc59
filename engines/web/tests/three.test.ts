// The package and its three.js entry in a page, through Vite with no configuration.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";

import { load } from "knoll";
import { build, createServer } from "vite";

import { launch, openPage, serve } from "./browser.js";
import type { Shot } from "./game/game.js";
import { compareWithKnoll } from "./pictures.js";
import { signModel } from "./sign.js";
import { inSource, woods } from "./support.js";

await build({ logLevel: "error" });
const [browser, site] = await Promise.all([launch(), serve("dist")]);
after(() => Promise.all([browser.close(), site.close()]));

test("Vite's development server runs the package, which gives the native hash without isolation", async (context) => {
  const server = await (await createServer({ logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  context.after(() => server.close());
  const { page, errors } = await openPage(browser, {});
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  const { hash, isIsolated } = await page.evaluate(() => window.game.hash("moon"));
  assert.ok(readFileSync(inSource("tests/recipes/hashes.txt"), "utf8").includes(`${hash} moon\n`));
  assert.deepEqual([isIsolated, errors], [false, []]);
  await page.close();
});

test("an island looks as Knoll draws it", async (context) => {
  const { page, errors } = await openPage(browser, { viewport: { width: 480, height: 270 } });
  await page.goto(site.url);
  const { difference } = await compareWithKnoll(page, "island", "--view", "ground");
  context.diagnostic(`the colours differ by ${difference.toFixed(1)} of 255`);
  assert.deepEqual(errors, []);
  assert.ok(difference <= 10);
});

test("a pack's model has its colours, holes, bumps, glow and glass where Knoll draws them", async (context) => {
  const { page, errors } = await openPage(browser, { viewport: { width: 256, height: 256 } });
  await page.goto(site.url);
  const text = woods.replace("min_distance = 16", "min_distance = 60\nscale = [1, 1]\nturn = [0, 0]");
  const [sign] = (await load())
    .recipe(text)
    .compile()
    .objects({ center: [0, 0, 0], size: [200, 200] });
  const [x = 0, y = 0, z = 0] = sign?.position ?? [];
  writeFileSync("sign.gltf", await signModel(page));
  writeFileSync("sign.toml", text.replace('"pine"', '"sign.gltf"'));
  const view = [`--camera=${x},${y + 5},${z + 12}`, `--look-at=${x},${y + 4},${z}`];
  const { difference } = await compareWithKnoll(page, "sign.toml", ...view);
  context.diagnostic(`the colours differ by ${difference.toFixed(1)} of 255`);
  assert.deepEqual(errors, []);
  assert.ok(difference <= 4);
});

test("a rule's few objects in many chunks are one draw, and are in their places after a journey", async () => {
  const { page, errors } = await openPage(browser, { viewport: { width: 256, height: 144 } });
  await page.goto(site.url);
  // The batches move to the camera when it is 2 km from them.
  const shot: Shot = { position: [0, 25, 1680], look_at: [0, 0, 1630], up: [0, 1, 0], fov: 60 };
  // Leaves are cut out by a chance that the last bits of their depth decide, which would blur the comparison.
  const { change, meshes } = await page.evaluate(([text, camera]) => window.game.travel(text, camera), [
    woods.replace("[look]", '[look]\nmodels = "faceted"'),
    shot,
  ] as const);
  assert.deepEqual(errors, []);
  assert.equal(new Set(meshes.map(({ model }) => model)).size, meshes.length);
  const world = (await load()).recipe(woods).compile();
  const treesWithin = (size: number) =>
    world.objects({ center: [0, 0, 2040], size: [size, size] }).map(({ position }) => position);
  const isAmong = (all: number[][]) => (one: number[]) =>
    all.some((other) => one.every((value, axis) => Math.abs(value - (other[axis] ?? NaN)) < 1e-3));
  const drawn = meshes.flatMap(({ places }) => places);
  assert.ok(drawn.length > 0 && drawn.every(isAmong(treesWithin(1500))) && treesWithin(80).every(isAmong(drawn)));
  assert.ok(change < 1, String(change));
});

test("grass is drawn wherever the camera turns, and hardly any behind it", async () => {
  const { page, errors } = await openPage(browser, { viewport: { width: 256, height: 144 } });
  await page.goto(site.url);
  const meadow = `format = 2
kind = "endless"
height = [{type = "constant", value = 0}]
cover = [{tint = "#d04030"}]
look = {view_distance = 300}`;
  const shot: Shot = { position: [20, 1.7, 20], look_at: [20, 0, 10], up: [0, 1, 0], fov: 50 };
  const { change, ahead, behind } = await page.evaluate(([text, camera]) => window.game.turn(text, camera), [
    meadow,
    shot,
  ] as const);
  assert.deepEqual(errors, []);
  assert.ok(change < 0.1, `the pictures differ by ${change}`);
  assert.ok(ahead > 500 && behind < 0.05 * ahead, `${ahead} patches are ahead, and ${behind} behind`);
});

test("a world can be moved, meets rays, takes a game's shadows, and frees its meshes", async () => {
  const { page, errors } = await openPage(browser, { viewport: { width: 256, height: 144 } });
  await page.goto(site.url);
  const shot: Shot = { position: [0, 45, 50], look_at: [0, 0, 0], up: [0, 1, 0], fov: 40 };
  const result = await page.evaluate(([text, camera]) => window.game.play(text, camera), [woods, shot] as const);
  assert.deepEqual(errors, []);
  const { moved, meetsTree, groundDistance = NaN, shaded, geometriesLeft } = result;
  assert.ok(
    moved < 1 && meetsTree && Math.abs(groundDistance - 60) < 1 && shaded > 10 && geometriesLeft === 0,
    JSON.stringify(result),
  );
});
