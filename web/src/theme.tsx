// Light or dark: the system's choice, unless the reader has saved another.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const themes = ["system", "light", "dark"];

/** A browser may forbid storage, and the choice then lasts until the page is loaded again. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function ThemeChoice(): JSX.Element {
  const [theme, setTheme] = useState(() => withStorage((all) => all.getItem("theme")) ?? "system");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const choose = (chosen: string): void => {
    withStorage((all) => all.setItem("theme", chosen));
    setTheme(chosen);
  };
  return (
    <select
      aria-label="Theme"
      class="quiet"
      value={theme}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {themes.map((name) => (
        <option key={name} value={name}>
          {name === "system" ? "◐" : name === "dark" ? "●" : "○"} {name}
        </option>
      ))}
    </select>
  );
}
