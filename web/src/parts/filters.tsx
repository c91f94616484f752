// Controls whose values live in the URL's query.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { words } from "../format";
import { param, setParams } from "../router";

/** The field that `/` goes to. The URL follows it once typing pauses. */
export function Filter({ label, name = "q" }: { label: string; name?: string }): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>();
  useEffect(() => () => clearTimeout(timer.current), []);
  const onInput = (text: string): void => {
    const page = location.pathname;
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      if (location.pathname === page) setParams({ [name]: text });
      setTyped(undefined);
    }, 150);
  };
  return (
    <input
      id="filter"
      type="search"
      aria-label={label}
      placeholder={`${label}  /`}
      maxLength={300}
      value={typed ?? param(name)}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}

interface ChoiceProps {
  name: string;
  label: string;
  values: readonly string[];
  /** What no value means. */
  none?: string;
  unit?: string;
}

export function Choice({ name, label, values, none = "any", unit = "" }: ChoiceProps): JSX.Element {
  return (
    <label class="choice">
      {label}
      <select
        value={param(name)}
        onChange={(event) => setParams({ [name]: event.currentTarget.value })}
      >
        <option value="">{none}</option>
        {values.map((value) => (
          <option key={value} value={value}>
            {words(value) + unit}
          </option>
        ))}
      </select>
    </label>
  );
}

export const PeriodChoice = (): JSX.Element => (
  <Choice name="days" label="Period" none="7 days" values={["2", "30", "90"]} unit=" days" />
);

export const chosenDays = (): string => param("days") || "7";
