// Loads each glTF that is named with three.js, and prints as a line of JSON its triangles and bounds at rest.
import { readFileSync } from "node:fs";
import process from "node:process";
import { Box3, InstancedMesh, Matrix4, Mesh, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @param {Mesh} mesh
 * @returns {Matrix4[]} From the mesh's space to the scene's, for each time that it is drawn.
 */
function placesOf(mesh) {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) => {
    const place = new Matrix4();
    mesh.getMatrixAt(i, place);
    return place.premultiply(mesh.matrixWorld);
  });
}

const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
for (const file of process.argv.slice(2)) {
  const { scene } = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
  scene.updateMatrixWorld();

  const box = new Box3();
  let triangles = 0;
  scene.traverse((mesh) => {
    if (!(mesh instanceof Mesh)) return;
    const vertices = mesh.geometry.attributes.position.count;
    for (const place of placesOf(mesh)) {
      triangles += (mesh.geometry.index?.count ?? vertices) / 3;
      // This position has the morph targets and the skin applied.
      for (let i = 0; i < vertices; ++i) box.expandByPoint(mesh.getVertexPosition(i, new Vector3()).applyMatrix4(place));
    }
  });
  console.log(JSON.stringify({ triangles, low: box.min.toArray(), high: box.max.toArray() }));
}
