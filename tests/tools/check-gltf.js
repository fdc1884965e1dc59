// Fails if Khronos's validator finds an error or a warning in the file that is named.
import { readFileSync } from "node:fs";
import process from "node:process";
import { validateBytes } from "gltf-validator";

const { issues } = await validateBytes(new Uint8Array(readFileSync(process.argv[2])));
if (issues.numErrors + issues.numWarnings > 0) {
  console.error(issues.messages.slice(0, 10));
  process.exit(1);
}
