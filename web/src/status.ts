// The daemon's status, which the frame reads once for every page.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Live } from "./api";
import type { Api } from "./types";

export const StatusContext = createContext<Live<Api["Status"]>>({});

export const useStatus = (): Live<Api["Status"]> => useContext(StatusContext);

/** Whether builds may have finished that the pages do not know of. */
export const isStale = ({ error, data }: Live<Api["Status"]>): boolean =>
  Boolean(error ?? data?.error ?? data?.buildbot?.error ?? data?.clone?.error) ||
  Boolean(data?.clone?.cloning);
