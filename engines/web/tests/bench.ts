// Prints the web's figures of docs/performance.md.
// The arguments choose among `speed`, `page` and `likeness`; by default all.

import { execFileSync } from "node:child_process";
import { cpuUsage } from "node:process";

import { load, type Knoll } from "knoll";
import { build } from "vite";

import { launch, openPage, serve } from "./browser.js";
import type { Shot } from "./game/game.js";
import { compareWithKnoll } from "./pictures.js";
import { inSource } from "./support.js";

const isWanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const quantile = (numbers: number[], share: number): string =>
  (numbers.toSorted((a, b) => a - b)[Math.floor(share * (numbers.length - 1))] ?? NaN).toFixed(2);

/** Chunks for each second of CPU time, here and natively. The first half of the points only warm the code up. */
function rates(knoll: Knoll, name: string): [number, number] {
  using world = knoll.preset(name).compile();
  const points = Array.from({ length: 144 }, (_, i) => {
    const [x = 0, z = 0] = [(i % 12) - 6, Math.floor(i / 12) - 6].map((step) => step * 66 * world.spacing);
    return world.kind === "volume" ? [x / 4, 50 * (i % 3) - 50, z / 4] : [x, world.radius, z];
  });
  let start = cpuUsage();
  points.forEach((point, i) => {
    if (i === points.length / 2) start = cpuUsage();
    world.chunk(point);
  });
  const { user, system } = cpuUsage(start);
  const options = { input: points.flat().join(" "), env: { KNOLL_SIMD: "sse4" }, encoding: "utf8" } as const;
  return [
    (0.5e6 * points.length) / (user + system),
    Number(execFileSync(inSource("build/bin/knoll-chunk-rate"), [name], options)),
  ];
}

if (isWanted("speed")) {
  const knoll = await load();
  for (const name of ["desert", "alpine", "glades", "earth", "asteroid"]) {
    const rounds = Array.from({ length: 3 }, () => rates(knoll, name));
    const [own = NaN, native = NaN] = [0, 1].map((side) => Math.max(...rounds.map((round) => round[side] ?? 0)));
    console.log(
      `${name}: ${own.toFixed(0)} chunks a second, against ${native.toFixed(0)}: ${(own / native).toFixed(2)}`,
    );
  }
}

if (isWanted("page") || isWanted("likeness")) {
  await build({ logLevel: "error" });
  const [browser, site] = await Promise.all([launch(), serve("dist")]);
  const open = async () => {
    const { page } = await openPage(browser, { viewport: { width: 800, height: 450 } });
    await page.goto(site.url);
    return page;
  };
  if (isWanted("page")) {
    const shot: Shot = { position: [0, 150, 0], look_at: [0, 100, -300], up: [0, 1, 0], fov: 50 };
    const waits: number[] = [];
    for (let run = 0; run < 3; ++run) {
      const page = await open();
      waits.push((await page.evaluate((camera) => window.game.firstGround("desert", camera), shot)) / 1000);
      await page.context().close();
    }
    console.log(`first ground: ${quantile(waits, 0.5)} s, from ${quantile(waits, 0)} to ${quantile(waits, 1)}`);
    for (const name of ["desert", "glades"]) {
      const page = await open();
      const { times, made } = await page.evaluate(([preset, camera]) => window.game.flight(preset, camera, 100, 900), [
        name,
        shot,
      ] as const);
      console.log(
        `${name}: ms a frame: median ${quantile(times, 0.5)}, 99th percentile ${quantile(times, 0.99)}, most ${quantile(times, 1)}; ${made} chunks`,
      );
      await page.context().close();
    }
  }
  if (isWanted("likeness")) {
    const page = await open();
    for (const name of ["desert", "earth", "skirmish", "asteroid"]) {
      const view = name === "asteroid" ? "overview" : "ground";
      const { difference, draws, triangles } = await compareWithKnoll(page, name, "--view", view);
      console.log(`${name}: the colours differ by ${difference.toFixed(1)}; ${draws} draws of ${triangles} triangles`);
    }
  }
  await Promise.all([browser.close(), site.close()]);
}
