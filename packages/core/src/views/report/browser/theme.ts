const KEY = "wavework-theme";
const { dataset } = document.documentElement;

/** A browser may refuse storage to a file or a frame. The choice then lasts until the page is left. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(KEY);
    if (theme) dataset.theme = theme;
  });
}

export function switchTheme(): void {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = isDark ? "light" : "dark";
  dataset.theme = theme;
  withStorage((storage) => storage.setItem(KEY, theme));
}
