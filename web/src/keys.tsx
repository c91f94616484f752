// The keyboard's shortcuts, and the dialog that lists them.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "./parts/dialog";
import { goBack, navigate } from "./router";

export const sections = [
  { key: "n", name: "Now", path: "/" },
  { key: "b", name: "Builders", path: "/builders" },
  { key: "f", name: "Flakes", path: "/flakes" },
  { key: "a", name: "Areas", path: "/areas" },
  { key: "c", name: "Comments", path: "/comments" },
  { key: "p", name: "Paste a log", path: "/triage" },
];

const help = [
  ["j k", "Next and previous row, or line of a log"],
  ["Enter", "Open the row"],
  ["/", "Filter this page, or search if it has no filter"],
  ["s", "Search everything"],
  ["n N", "Next and previous match in a log"],
  ["Esc", "Leave a field, close a dialog, or go back"],
  ...sections.map(({ key, name }) => [`g ${key}`, `Go to ${name}`]),
  ["?", "This list"],
];

const inField = (event: KeyboardEvent): boolean =>
  (event.target as Element).matches("input, textarea, select");

/** Shortcuts pause in fields and dialogs, and leave the browser's own alone. */
export const isShortcut = (event: KeyboardEvent): boolean =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || inField(event)) &&
  !document.querySelector("dialog[open]");

/** Rows are the links with `data-row`. Moving begins at whatever has the focus. */
function moveRow(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")].filter(
    (row) => !row.closest("details:not([open]) > :not(summary)"),
  );
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const here = document.activeElement ?? document.body;
  (step > 0 ? rows : rows.reverse())
    .find((row) => here.compareDocumentPosition(row) & side)
    ?.focus();
}

function focusField(...ids: string[]): void {
  const field = ids.map((id) => document.getElementById(id)).find(Boolean) as HTMLInputElement;
  field.focus();
  field.select();
}

export function Keys(): JSX.Element {
  const [shown, setShown] = useState(false);
  useLayoutEffect(() => {
    const actions: Record<string, () => void> = {
      j: () => moveRow(1),
      k: () => moveRow(-1),
      "/": () => focusField("filter", "search"),
      s: () => focusField("search"),
      Escape: goBack,
      "?": () => setShown(true),
    };
    let afterG = false;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === "Escape" && inField(event) && !document.querySelector("dialog[open]")) {
        event.preventDefault(); // It would clear a search field.
        document.querySelector("main")?.focus({ preventScroll: true });
      }
      if (!isShortcut(event)) return;
      const section = afterG && sections.find(({ key }) => key === event.key);
      const action = section ? () => navigate(section.path) : actions[event.key];
      afterG = event.key === "g";
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <>
      <button type="button" class="quiet wide-only" onClick={() => setShown(true)}>
        Keys
      </button>
      {shown && (
        <Dialog title="Keys" onClose={() => setShown(false)}>
          <dl>
            {help.map(([keys = "", meaning]) => (
              <div key={keys}>
                <dt>
                  {keys.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
