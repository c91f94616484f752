// Short names for the API's types. schema.d.ts is made from openapi.json by `npm run types`.

import type { components } from "./schema";

export type Api = components["schemas"];

export interface Page<T> {
  items: T[];
  next: Api["Cursor"];
}
