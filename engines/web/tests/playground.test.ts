// The playground as a visitor uses it, on a desktop and on a phone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateRawSync } from "node:zlib";

import { load } from "knoll";
import type { BrowserContextOptions, Page } from "playwright-core";

import { launch, openPage, serve } from "./browser.js";
import { inSource, woods } from "./support.js";

const [knoll, browser, site] = await Promise.all([
  load(),
  launch(),
  serve(inSource("dist/playground"), "/any/folder/"),
]);
after(() => Promise.all([browser.close(), site.close()]));

const devices: Record<string, BrowserContextOptions> = {
  desktop: { viewport: { width: 1000, height: 600 } },
  phone: { viewport: { width: 360, height: 720 }, isMobile: true, hasTouch: true },
};
/** Software takes long over each pixel. With KNOLL_SHARP set it draws them all, and screenshots are saved. */
const deviceScaleFactor = process.env.KNOLL_SHARP ? 1 : 0.25;

function linkTo(text: string, fields: Record<string, string> = {}): string {
  return `${site.url}#${new URLSearchParams({ ...fields, recipe: deflateRawSync(text).toString("base64url") }).toString()}`;
}

/** One visit. Its methods do with a finger on a phone what they do with the mouse on a desktop. */
class Visit {
  constructor(
    readonly page: Page,
    readonly device: string,
  ) {}

  async press(name: string, role: "button" | "tab" = "button"): Promise<void> {
    await this.page.getByRole(role, { name, exact: role === "button" })[this.device === "phone" ? "tap" : "click"]();
  }

  async reach(state: string): Promise<void> {
    await this.page.locator(`body[data-state=${state}]`).waitFor({ state: "attached" });
  }

  /** Waits for the world that a recipe makes here in Node. */
  async see(text: string): Promise<void> {
    await this.page
      .locator(`body[data-fingerprint="${knoll.recipe(text).compile().fingerprint()}"]`)
      .waitFor({ state: "attached" });
  }

  /** Only sharp pictures are worth the time that software takes to finish them. */
  async shoot(name: string, state?: string): Promise<void> {
    if (!process.env.KNOLL_SHARP) return;
    if (state) await this.reach(state);
    await this.page.screenshot({ path: inSource(`build-wasm/pictures/${this.device}-${name}.png`) });
  }

  async download(kind: "recipe" | "pack"): Promise<Buffer> {
    await this.press("Download");
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.locator(`#download-${kind}`).click(),
    ]);
    return readFileSync(await file.path());
  }

  /** What would come back after a reload. */
  async kept(): Promise<{ camera: string; text: string; edits?: string }> {
    const text = await this.page.evaluate(() => {
      dispatchEvent(new Event("pagehide"));
      return localStorage.getItem("knoll.playground");
    });
    return JSON.parse(text ?? "") as never;
  }

  async camera(): Promise<{ anchor: number[]; distance: number; heading: number[] }> {
    const numbers = (await this.kept()).camera.split("_").slice(1).map(Number);
    return { anchor: numbers.slice(0, 3), distance: numbers[3] ?? NaN, heading: numbers.slice(4, 7) };
  }

  async middleOf(selector: string): Promise<{ x: number; y: number }> {
    const box = await this.page.locator(selector).boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** Each finger goes from one offset from an element's middle to another, and stays there during `held`. */
  async swipe(
    selector: string,
    fingers: [number, number, number, number][],
    held?: () => Promise<void>,
  ): Promise<void> {
    const { x, y } = await this.middleOf(selector);
    const at = (end: 0 | 2) => fingers.map((finger, id) => ({ id, x: x + finger[end], y: y + (finger[end + 1] ?? 0) }));
    const touch = await this.page.context().newCDPSession(this.page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(2) });
    await held?.();
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async turnAndZoomIn(): Promise<void> {
    if (this.device === "phone") {
      await this.swipe("#view", [[0, 0, 80, 0]]);
      await this.swipe("#view", [
        [-30, 0, -60, 0],
        [30, 0, 60, 0],
      ]);
      return;
    }
    const { x, y } = await this.middleOf("#view");
    await this.page.mouse.move(x, y);
    await this.page.mouse.wheel(0, -200);
    await this.page.mouse.down();
    await this.page.mouse.move(x + 80, y);
    await this.page.mouse.up();
  }

  /** Holds on until the camera has moved, since a frame may take seconds. */
  async goAhead(): Promise<void> {
    const { anchor } = await this.camera();
    const held = async (): Promise<void> => {
      for (let tries = 0; tries < 600; ++tries) {
        const now = (await this.camera()).anchor;
        if (Math.hypot((now[0] ?? 0) - (anchor[0] ?? 0), (now[2] ?? 0) - (anchor[2] ?? 0)) > 0.2) return;
        await this.page.waitForTimeout(100);
      }
    };
    if (this.device === "phone") {
      await this.swipe("#stick", [[0, 0, 0, -50]], held);
      return;
    }
    await this.page.keyboard.down("w");
    await held();
    await this.page.keyboard.up("w");
  }

  async strike(): Promise<void> {
    const { x, y } = await this.middleOf("#view");
    await (this.device === "phone" ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }
}

for (const [device, options] of Object.entries(devices)) {
  test(`on a ${device}`, async (context) => {
    const { page, errors } = await openPage(browser, { ...options, deviceScaleFactor });
    context.after(() => page.context().close());
    const visit = new Visit(page, device);
    const world = knoll.recipe(woods).compile();
    const tree = world.objects({ center: [0, 0, 0], size: [60, 60] })[0]?.position ?? [];
    const markup = "<img src=x onerror=alert(1)>";
    let text = woods.replace('"hills"', `"${markup}"`);
    const step = async (name: string, work: () => Promise<void>): Promise<void> => {
      await context.test(name, work);
      assert.deepEqual(errors, []);
    };

    await step("a link brings its recipe and its camera, and the page fits the screen", async () => {
      await page.goto(linkTo(text, { name: markup, camera: ["orbit", ...tree, 40, 0, 0, -1, -1.2].join("_") }));
      await visit.see(text);
      await visit.reach("ready");
      assert.equal((await visit.camera()).distance, 40);
      assert.ok(
        await page.evaluate(
          () =>
            document.documentElement.scrollWidth <= innerWidth && document.documentElement.scrollHeight <= innerHeight,
        ),
      );
    });

    await step("a click fells a tree, the next digs, and both survive a reload", async () => {
      await visit.strike();
      await page.getByText("Took away one of the trees.").waitFor();
      await visit.reach("ready");
      await visit.strike();
      await page.getByText(/^Dug out .* of grass/).waitFor();
      await visit.shoot("dug", "ready");
      const before = await visit.kept();
      await page.reload();
      await visit.reach("ready");
      assert.deepEqual(await visit.kept(), before);
      const saved = knoll.recipe(text).compile();
      saved.loadEdits(Buffer.from(before.edits ?? "", "base64url"));
      assert.equal(saved.editsInfo().ordered, 2);
      await visit.press("Undo digging and felling");
      assert.equal((await visit.kept()).edits, undefined);
    });

    await step("the camera orbits, flies and walks", async () => {
      const start = await visit.camera();
      await visit.turnAndZoomIn();
      const turned = await visit.camera();
      assert.ok(
        turned.distance < 0.8 * start.distance && Math.abs(turned.heading[0] ?? 0) > 0.2,
        JSON.stringify(turned),
      );
      for (const mode of ["Fly", "Walk"]) {
        await visit.press(mode);
        const before = await visit.camera();
        await visit.goAhead();
        const { anchor } = await visit.camera();
        assert.ok(
          anchor.reduce((sum, now, axis) => sum + (now - (before.anchor[axis] ?? 0)) * (before.heading[axis] ?? 0), 0) >
            0.05,
          mode,
        );
      }
      const { anchor } = await visit.camera();
      const ground = knoll.recipe(text).compile().ground(anchor);
      assert.ok(Math.abs((anchor[1] ?? 0) - ground.altitude - ground.waterDepth - 1.7) < 0.01);
      await visit.shoot("walk", "ready");
    });

    await step("sliders, the seed and the dice change the recipe, whose names stay text", async () => {
      await visit.press("Adjust", "tab");
      await page.getByText(markup).waitFor();
      assert.equal(await page.locator('img[src="x"]').count(), 0);
      await page.getByRole("slider", { name: "Octaves" }).press("ArrowRight");
      await page.getByLabel("Seed", { exact: true }).fill('a "b"');
      await page.keyboard.press("Enter");
      await visit.see(text.replace("octaves = 3", "octaves = 4").replace("seed = 3", `seed = 'a "b"'`));
      await visit.press("Roll a new seed");
      text = text
        .replace("octaves = 3", "octaves = 4")
        .replace("seed = 3", `seed = ${await page.getByLabel("Seed", { exact: true }).inputValue()}`);
      await visit.see(text);
      assert.equal((await visit.download("recipe")).toString(), text);
      await visit.shoot("adjust", "ready");
    });

    await step("a fault is marked in the text, and the last good world stays, also after a reload", async () => {
      await visit.press("Recipe", "tab");
      await page.getByLabel("The recipe's text").press("Control+Home");
      await page.keyboard.insertText("spacng = 2\n");
      await page.getByRole("button", { name: /Line 1.*spacing/ }).waitFor();
      assert.equal(
        await page
          .locator(".cm-lintRange-error")
          .allTextContents()
          .then((texts) => texts.join("")),
        "spacng",
      );
      await visit.shoot("fault");
      await page.reload();
      await visit.see(text);
      await visit.reach("faulty");
      assert.equal((await visit.kept()).text, `spacng = 2\n${text}`);
    });

    await step("a file opens, a pack goes out and comes back, and a shared link holds the view", async () => {
      const open = (name: string, buffer: Buffer) =>
        page.locator("#file").setInputFiles({ name, mimeType: "", buffer });
      await open("woods.toml", Buffer.from(woods));
      await visit.see(woods);
      const pack = await visit.download("pack");
      assert.equal(knoll.recipe(pack).text, woods);
      await open("cut.knoll", pack.subarray(0, 100));
      await page.getByText(/^Cut\.knoll/).waitFor();
      await open("mine.knoll", Buffer.from(await knoll.recipe(text).pack()));
      await visit.see(text);
      await visit.press("Share");
      await page.getByRole("dialog").waitFor();
      const link = await page.getByLabel("Link", { exact: true }).inputValue();
      await visit.press("Close");
      const { camera } = await visit.kept();
      await open("woods.toml", Buffer.from(woods));
      await visit.see(woods);
      await page.goto(link);
      await visit.see(text);
      assert.equal((await visit.kept()).camera, camera);
    });

    await step("a heavy recipe from a link shows progress, leaves the page free, and can be cancelled", async () => {
      await page.goto(linkTo(knoll.preset("island").set("spacing", 1).text));
      await page.getByText(/^Building: /).waitFor();
      await page.locator("progress[value]").waitFor();
      await visit.press("Cancel");
      await visit.reach("stopped");
      await page.goto(linkTo("#".repeat(2e6)));
      await page.getByText("over the limit of 1 MB").waitFor();
    });

    await step("the gallery has each of the runtime's presets", async () => {
      await visit.press("Worlds", "tab");
      assert.deepEqual(
        await page.locator(".card").allTextContents(),
        knoll.presets.map(({ name }) => name),
      );
      await visit.shoot("gallery");
      await visit.press("planetoid");
      await visit.see(knoll.preset("planetoid").text);
      await page.getByRole("button", { name: "Bring it back" }).waitFor();
    });
  });

  test(`on a ${device} without WebGL 2 the page says so, and still makes recipes`, async (context) => {
    const { page, errors } = await openPage(browser, options);
    context.after(() => page.context().close());
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.goto(site.url);
    await page.getByRole("heading", { name: "This browser has no WebGL 2" }).waitFor();
    const visit = new Visit(page, device);
    await visit.see(knoll.preset("desert").text);
    await visit.shoot("no-webgl");
    assert.deepEqual(errors, []);
  });
}

test("the continent opens over one of its villages", async (context) => {
  const { page, errors } = await openPage(browser, { ...devices.desktop, deviceScaleFactor });
  context.after(() => page.context().close());
  const visit = new Visit(page, "desktop");
  const text = readFileSync(inSource("presets/continent.toml"), "utf8");
  const village = knoll.recipe(text).compile().settlements([0, 0, 0])[0]?.position;
  assert.ok(village);
  await page.goto(linkTo(text, { camera: ["orbit", ...village, 300, 0, 0, -1, -0.6].join("_") }));
  await visit.see(text);
  await visit.reach("ready");
  await visit.shoot("continent");
  assert.deepEqual(errors, []);
});
