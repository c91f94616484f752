// A button that changes something, after a dialog that says what and asks for the token.
//
// The token goes into the Authorization header and nowhere else. It is kept in memory until the page
// is loaded again, and its field has no name, so no form could submit it.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { type ApiError, call } from "../api";
import { refreshNow } from "../events";
import { Dialog } from "./dialog";

let acceptedToken = "";

interface Props {
  label: string;
  title: string;
  path: string;
  method?: "POST" | "DELETE";
  /** Made from the named fields among the children. */
  body?: (fields: Record<string, string>) => object;
  children: ComponentChildren;
}

function WriteForm({ label, path, method = "POST", body, children }: Props): JSX.Element {
  const [token, setToken] = useState(acceptedToken);
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  const submit = async (event: JSX.TargetedSubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    if (busy) return;
    const form = event.currentTarget;
    const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
    setBusy(true);
    try {
      await call(path, {
        method,
        headers: { authorization: `Bearer ${token.trim()}` },
        body: body && JSON.stringify(body(fields)),
      });
      acceptedToken = token;
      form.closest("dialog")?.close();
      refreshNow();
    } catch (cause) {
      const { status, message } = cause as ApiError;
      setError(status === 401 ? "that is not the daemon's token" : message);
    }
    setBusy(false);
  };
  return (
    <form class="fields" onSubmit={submit}>
      {children}
      <label>
        Token (the daemon's CULPRIT_TOKEN)
        <input
          type="password"
          autocomplete="off"
          required
          pattern="[ -~]+"
          value={token}
          onInput={(event) => setToken(event.currentTarget.value)}
        />
      </label>
      {error && (
        <p class="notice red" role="alert">
          Not done: {error}.
        </p>
      )}
      <button type="submit" class="primary" aria-disabled={busy}>
        {label}
      </button>
    </form>
  );
}

export function WriteButton(props: Props): JSX.Element {
  // The dialog keeps what it was opened with: a refresh must not change which commit it is about.
  const [opened, setOpened] = useState<Props>();
  return (
    <>
      <button type="button" onClick={() => setOpened(props)}>
        {props.label}
      </button>
      {opened && (
        <Dialog title={opened.title} onClose={() => setOpened(undefined)}>
          <WriteForm {...opened} />
        </Dialog>
      )}
    </>
  );
}
