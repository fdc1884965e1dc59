// Fails if Khronos's validator finds an error or a warning in any file that is named.
import { readFileSync } from "node:fs";
import process from "node:process";
import { validateBytes } from "gltf-validator";

for (const file of process.argv.slice(2)) {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(file)));
  if (issues.numErrors + issues.numWarnings > 0) {
    console.error(file, issues.messages.slice(0, 10));
    process.exit(1);
  }
}
