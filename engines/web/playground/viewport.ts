// The picture of the world, with its camera and its one tool.

import type { World } from "knoll";
import { KnollWorld, type KnollIntersection } from "knoll/three";
import { MathUtils, PerspectiveCamera, Raycaster, Scene, Vector2 } from "three";

import { byId, part } from "./dom.js";
import { Input } from "./input.js";
import { Painter } from "./painter.js";
import { modes, type Mode, type Pose } from "./pose.js";
import { firstPose, Rig } from "./rig.js";
import { toast, toastError } from "./status.js";

export interface ViewportListener {
  /** The share of the ground that has been made, and nothing once all is on the screen. */
  onProgress(share: number | undefined): void;
  onMove(): void;
  onEdit(world: World): void;
  onFailure(error: unknown): void;
  blankEdits(): Uint8Array;
}

const isTouch = matchMedia("(pointer: coarse)").matches;
const hints: Record<Mode, string> = isTouch
  ? {
      orbit: "Drag to turn, pinch to zoom. Tap to dig or fell.",
      fly: "Steer with the stick, drag to look.",
      walk: "Steer with the stick, drag to look.",
    }
  : {
      orbit: "Drag to turn  ·  Scroll to zoom  ·  Click to dig or fell",
      fly: "W A S D to fly  ·  Q and E to sink and rise  ·  Drag to look",
      walk: "W A S D to walk  ·  Shift to run  ·  Click to dig or fell",
    };

export class Viewport {
  readonly #scene = new Scene();
  readonly #camera = new PerspectiveCamera();
  readonly #painter: Painter;
  readonly #input: Input;
  #stage: { terrain: KnollWorld; rig: Rig; world: World } | undefined;
  /** The edit logs from before each click. */
  #undos: Uint8Array[] = [];
  #hasFailed = false;
  #hasGround = false;
  #lastStep = 0;
  /** Tells when what is streamed has changed. */
  #picture = "";

  constructor(
    context: WebGL2RenderingContext,
    private readonly listener: ViewportListener,
  ) {
    const canvas = byId("view", HTMLCanvasElement);
    this.#painter = new Painter(canvas, context);
    const moving =
      <Numbers extends number[]>(move: (rig: Rig, ...numbers: Numbers) => void) =>
      (...numbers: Numbers): void => {
        part("hint").classList.add("read");
        this.#steer((rig) => move(rig, ...numbers));
      };
    this.#input = new Input(canvas, {
      turn: moving((rig, right, down) => rig.turn(right, down)),
      pan: moving((rig, right, down) => rig.pan(right, down)),
      zoom: moving((rig, factor) => rig.zoom(factor)),
      move: moving((rig, right, ahead, rise, seconds) => rig.move(right, ahead, rise, seconds)),
      tap: (x, y) => this.#strike(x, y),
    });
    for (const mode of modes)
      this.#modeButton(mode)?.addEventListener("click", () => {
        this.#steer((rig) => rig.setMode(mode));
      });
    part("home").onclick = () => {
      this.#steer((rig, world) => rig.enter(world, firstPose(world, this.#camera.aspect)));
    };
    part("undo").onclick = () => this.#undo();
    this.#painter.renderer.setAnimationLoop(() => this.#step(true));
    // Streaming goes on between the frames of a slow device.
    setInterval(() => {
      if (!document.hidden && performance.now() - this.#lastStep > 24) this.#step(false);
    }, 25);
  }

  get pose(): Pose | undefined {
    return this.#stage?.rig.pose;
  }

  /** A world that `isFirst` of some work gets a first view, or `pose`. Another is seen from where the camera is. */
  show(world: World, isFirst: boolean, pose?: Pose): void {
    this.#painter.fit(this.#camera);
    const before = this.#stage;
    const isAlike = before && !isFirst && before.world.kind === world.kind && before.world.radius === world.radius;
    const start = pose ?? (isAlike ? before.rig.pose : firstPose(world, this.#camera.aspect));
    const rig = new Rig(this.#camera, world, start);
    // A planet or an asteroid is first seen whole, from far beyond its finest level.
    const detailDistance = (world.isRound && !isTouch ? 180 : 100) * world.spacing;
    const terrain =
      before?.terrain ??
      new KnollWorld(world, { quality: isTouch ? "mobile" : "high", frameBudget: 3, detailDistance });
    if (before) terrain.replaceWorld(world, { atOnce: !isAlike, detailDistance });
    else this.#adopt(terrain);
    // A world that never came to be shown is gone. The one that is shown goes when this takes over.
    if (before && before.world !== terrain.world) before.world.dispose();
    this.#stage = { terrain, rig, world };
    this.#undos = [];
    this.#hasFailed = this.#hasGround = false;
    this.#painter.isStale = true;
    this.#showTools(true);
    this.listener.onProgress(0);
  }

  #adopt(terrain: KnollWorld): void {
    let shown: World | undefined;
    terrain.addEventListener("shown", ({ world }) => {
      shown?.dispose();
      shown = world;
    });
    this.#scene.add(terrain);
  }

  #modeButton(mode: Mode): Element | null {
    return part("tools").querySelector(`[data-mode=${mode}]`);
  }

  #showTools(isNew = false): void {
    const mode = this.#stage?.rig.mode ?? "orbit";
    byId("undo", HTMLButtonElement).disabled = !this.#stage?.world.editsInfo().ordered;
    if (document.body.dataset.mode === mode && !isNew) return;
    if (part("hint").textContent !== hints[mode])
      Object.assign(part("hint"), { textContent: hints[mode], className: "" });
    document.body.dataset.mode = mode;
    for (const one of modes) this.#modeButton(one)?.setAttribute("aria-pressed", String(one === mode));
  }

  #steer(change: (rig: Rig, world: World) => void): void {
    if (!this.#stage) return;
    change(this.#stage.rig, this.#stage.world);
    this.#painter.noteMove();
    this.#showTools();
    this.listener.onMove();
    this.listener.onProgress(1);
  }

  /** Fells the object under a point of the view, or else digs there. */
  #strike(x: number, y: number): void {
    if (!this.#stage || this.#stage.terrain.world !== this.#stage.world) return;
    const { terrain, world } = this.#stage;
    const raycaster = new Raycaster();
    raycaster.setFromCamera(new Vector2(x, y), this.#camera);
    const before = world.saveEdits();
    try {
      const [hit]: KnollIntersection[] = raycaster.intersectObject(terrain);
      if (hit?.worldObject) {
        world.removeObject(hit.worldObject);
        toast(`Took away one of the ${hit.worldObject.rule}.`);
      } else if (hit?.ground) {
        const radius = MathUtils.clamp(
          0.035 * hit.distance,
          2.5 * world.spacing,
          (world.kind === "volume" ? 12 : 40) * world.spacing,
        );
        const { removed } = world.brush({ position: hit.ground.position, radius });
        const volume = [...removed.values()].reduce((sum, more) => sum + more, 0);
        toast(`Dug out ${volume.toLocaleString("en", { maximumSignificantDigits: 3 })} m³ of ${hit.ground.material}.`);
      } else {
        return;
      }
    } catch (error) {
      toastError(error);
      return;
    }
    this.#undos = [...this.#undos.slice(-50), before];
    this.#noteEdit(world);
  }

  /** Takes back the last click, or if none is remembered all of them. */
  #undo(): void {
    const world = this.#stage?.world;
    if (!world) return;
    world.loadEdits(this.#undos.pop() ?? this.listener.blankEdits());
    this.#noteEdit(world);
  }

  #noteEdit(world: World): void {
    this.#steer((rig) => rig.settle());
    this.listener.onEdit(world);
  }

  #step(draws: boolean): void {
    this.#lastStep = performance.now();
    if (!this.#stage || this.#hasFailed) return;
    const { terrain } = this.#stage;
    const painter = this.#painter;
    try {
      this.#input.step();
      painter.fit(this.#camera);
      const wasSettled = terrain.isSettled;
      terrain.time = painter.isAnimated ? undefined : (terrain.time ?? performance.now() / 1000);
      // The look depends on the size of a pixel.
      const update = (): void => terrain.update(this.#camera, painter.renderer);
      update();
      const { ready = 0, pending = 0, shown = 0, made = 0 } = terrain.stats ?? {};
      const picture = `${made} ${shown} ${ready} ${terrain.world === this.#stage.world}`;
      if (picture !== this.#picture || terrain.isSettled !== wasSettled) painter.isStale = true;
      this.#picture = picture;
      if (!this.#hasGround && shown > 0 && terrain.isShown) {
        this.#hasGround = true;
        performance.mark("knoll:first-ground");
      }
      if (draws && terrain.isShown) painter.draw(this.#scene, this.#camera, !terrain.isSettled, update);
      this.listener.onProgress(terrain.isSettled && painter.isDone ? undefined : ready / (ready + pending + 1));
    } catch (error) {
      this.#hasFailed = true;
      this.listener.onFailure(error);
    }
  }
}
