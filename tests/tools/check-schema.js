// Fails if the JSON Schema named first is malformed. Prints whether it accepts each of the TOML files named after it.
import { readFileSync } from "node:fs";
import process from "node:process";
import { Ajv } from "ajv";
import { parse } from "smol-toml";

const [schema, ...recipes] = process.argv.slice(2);
const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(readFileSync(schema, "utf8")));
for (const recipe of recipes) {
  const isValid = validate(parse(readFileSync(recipe, "utf8")));
  console.log(isValid ? "accepted" : "rejected");
  if (!isValid) console.error(recipe, validate.errors);
}
