import { MathUtils, Vector3, type Camera } from "three";

import type { Viewer } from "../index.js";
import type { Frame } from "./frame.js";
import type { Sight } from "./instances.js";

/** A camera that moves faster, in metres a second, has jumped. */
const fastest = 2000;
/** Chunks just outside the picture are wanted too, for their shadows. */
const margin = 1.15;

/** Describes a camera to a streamer, with the velocity that it measures. */
export class CameraViewer {
  /** Vertical, in degrees. An orthographic camera gets a usual one. */
  fieldOfView = 40;
  /** An orthographic camera sees no cone, and so all round. */
  readonly sight: Sight = { forward: new Vector3(), halfAngle: Math.PI };
  readonly #last = { position: new Vector3(), time: -Infinity };
  readonly #velocity = new Vector3();
  readonly #up = new Vector3();

  describe(camera: Camera, { eye, worldFromScene }: Frame): Viewer {
    const time = performance.now() / 1000;
    this.#velocity.subVectors(eye, this.#last.position).divideScalar(time - this.#last.time);
    if (!(this.#velocity.length() <= fastest)) this.#velocity.set(0, 0, 0);
    this.#last.position.copy(eye);
    this.#last.time = time;

    const projection = camera.projectionMatrix.elements;
    const isFlat = projection[15] === 1;
    const metres = worldFromScene.getMaxScaleOnAxis();
    // A picture that is off its centre is widened to both sides.
    const half = (axis: 0 | 1): number =>
      (margin * (1 + Math.abs(projection[(isFlat ? 12 : 8) + axis] ?? 0))) / Math.abs(projection[5 * axis] ?? 1);
    this.fieldOfView = isFlat ? 40 : 2 * MathUtils.radToDeg(Math.atan(1 / Math.abs(projection[5])));
    this.sight.halfAngle = isFlat ? Math.PI : Math.atan(Math.hypot(half(0), half(1)) / margin);
    return {
      position: eye,
      velocity: this.#velocity,
      radius: "far" in camera && typeof camera.far === "number" ? camera.far * metres : Infinity,
      forward: this.sight.forward
        .setFromMatrixColumn(camera.matrixWorld, 2)
        .negate()
        .transformDirection(worldFromScene),
      up: this.#up.setFromMatrixColumn(camera.matrixWorld, 1).transformDirection(worldFromScene),
      ...(isFlat ? { window: [half(0) * metres, half(1) * metres] } : { spread: [half(0), half(1)] }),
    };
  }
}
