// A modal dialog. The browser keeps the focus inside it, and closes it on Esc.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button
        type="button"
        class="quiet close"
        aria-label="Close"
        onClick={() => dialog.current?.close()}
      >
        ✕
      </button>
    </dialog>
  );
}
