// `npm run types`: rewrites src/schema.d.ts from the openapi.json that build/culprit serves.

import { writeFileSync } from "node:fs";
import { demo } from "../tests/e2e/support/culprit.js";
import { typesFile, typesOf } from "../tests/e2e/support/openapi.js";

const lab = await demo();
writeFileSync(typesFile, await typesOf(await lab.get("openapi.json")));
await lab.stop();
