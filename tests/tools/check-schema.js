// Fails if the JSON Schema named first is malformed, or rejects the TOML file named second.
import { readFileSync } from "node:fs";
import process from "node:process";
import { Ajv } from "ajv";
import { parse } from "smol-toml";

const [schema, recipe] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(schema));
if (!validate(parse(recipe))) {
  console.error(validate.errors);
  process.exit(1);
}
