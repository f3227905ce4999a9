import { useSyncExternalStore } from "react";

/** One value that components follow, and that code outside React can read and set. */
export interface Store<T> {
  get: () => T;
  set: (value: T) => void;
  subscribe: (listener: () => void) => () => void;
}

export function createStore<T>(initial: T): Store<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set: (value) => {
      current = value;
      listeners.forEach((listener) => listener());
    },
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const useStore = <T>(store: Store<T>): T => useSyncExternalStore(store.subscribe, store.get);

export interface Preference<T> extends Store<T> {
  /** Sets it for this page alone, if it is one of the choices. */
  impose: (choice: string | null) => void;
}

/** A choice that this browser remembers, where it may: a frame on another site often has no storage. */
export function createPreference<T extends string>(
  key: string,
  choices: readonly T[],
  usual: T,
): Preference<T> {
  const store = createStore(usual);
  const impose = (text: string | null) => store.set(choices.find((choice) => choice === text) ?? store.get());
  try {
    impose(localStorage.getItem(key));
    const set = (choice: T) => {
      store.set(choice);
      localStorage.setItem(key, choice);
    };
    return { ...store, set, impose };
  } catch {
    // The choice then lasts as long as the page.
    return { ...store, impose };
  }
}
