/** Light or dark: the system's choice, until the reader makes one. */

import { iconButton } from "./dom.js";

const KEPT = "nucleate-theme";

export function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  /** @type {string | null} */
  let chosen = null;
  /** A file or a private window may have no storage. @param {() => void} use */
  const ifStored = (use) => {
    try {
      use();
    } catch {
      // The choice then lasts as long as the page.
    }
  };
  const apply = () => {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  };
  ifStored(() => (chosen = localStorage.getItem(KEPT)));
  system.addEventListener("change", apply);
  apply();
  return iconButton("theme", "Switch between light and dark", () => {
    const other = (chosen = root.dataset.theme === "dark" ? "light" : "dark");
    ifStored(() => localStorage.setItem(KEPT, other));
    apply();
  });
}
