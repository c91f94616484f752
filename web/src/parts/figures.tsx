// A row of headline numbers.

import type { JSX } from "preact";

export type Figure = readonly [label: string, value: string, detail: string];

export function Figures({ figures }: { figures: Figure[] }): JSX.Element {
  return (
    <ul class="figures">
      {figures.map(([label, value, detail]) => (
        <li class="figure" key={label}>
          <div>{label}</div>
          <strong>{value}</strong>
          <div class="muted">{detail}</div>
        </li>
      ))}
    </ul>
  );
}
