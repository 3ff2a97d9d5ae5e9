// The reader's place, answers and theme, kept in the browser's history so that a reload finds them.

/** @returns {Partial<Kept>} */
export function keptState() {
  return history.state ?? {};
}

/** @param {Kept} state @param {boolean} isNewPage Whether Back should return to the page before. */
export function keepState(state, isNewPage) {
  const address = state.index === 0 && !location.hash ? null : `#page-${state.index + 1}`;
  try {
    history[isNewPage ? "pushState" : "replaceState"](state, "", address);
  } catch {
    // A page in a frame may have no address of its own.
  }
}

/** Return the index of the page that the address names. */
export function linkedIndex() {
  return Number(/^#page-(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1;
}
