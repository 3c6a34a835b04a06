const MOST_LISTED = 5;

/** Such as `a, b and c`. A long list is cut short. */
export function listed(items: readonly string[]): string {
  const shown =
    items.length > MOST_LISTED + 1 ? [...items.slice(0, MOST_LISTED), `${items.length - MOST_LISTED} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}
