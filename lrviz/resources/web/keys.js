// The names of key presses, as the menus of lrviz write them.

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", Delete: "Del", Insert: "Ins", Escape: "Esc" };

/** @param {KeyboardEvent} event */
export function keyName(event) {
  const { key } = event;
  const isSymbol = /^[^\p{L} ]$/u.test(key);
  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key.replace("Arrow", ""));
  // Some keyboards need Shift, AltGr or Option for a symbol.
  const needsAlt = isSymbol && (event.altKey || event.getModifierState("AltGraph"));
  const control = (event.ctrlKey && !needsAlt) || event.metaKey ? "Ctrl+" : "";
  const alt = event.altKey && !isSymbol ? "Alt+" : "";
  return control + alt + (event.shiftKey && !isSymbol ? "Shift+" : "") + name;
}

/** Whether the control that has the focus uses this key itself. @param {KeyboardEvent} event */
export function isForControl(event) {
  const [target, name] = [/** @type {Element} */ (event.target), keyName(event)];
  if (target.closest("dialog, select, input:not([type=range])")) return true;
  if (name === "Space") return target.matches("button, summary");
  const takesArrows = target.matches("input, #controls button");
  return takesArrows && /^(Left|Right|Up|Down|Home|End)$/.test(name);
}
