// The controls that Python describes. Elements are updated in place, so they keep the focus.

/** The controls that the user is changing, whose values must not be replaced. */
const edited = new WeakSet();

/** @param {Element} element @param {Tree} tree */
function update(element, [, attributes, children]) {
  const { value, ...others } = attributes;
  for (const name of element.getAttributeNames()) {
    // The user opens and closes a folded section.
    if (!(name in attributes) && name !== "open") element.removeAttribute(name);
  }
  for (const [name, text] of Object.entries(others)) {
    if (element.getAttribute(name) !== String(text)) element.setAttribute(name, String(text));
  }
  patch(element, children);
  const control = /** @type {HTMLInputElement} */ (element);
  if (value !== undefined && !edited.has(control) && control.value !== String(value)) {
    control.value = String(value);
  }
}

/** @param {Node | undefined} node @param {Tree | string} tree */
function matches(node, tree) {
  if (typeof tree === "string") return node instanceof Text;
  const name = node instanceof Element && node.localName === tree[0] && node.getAttribute("name");
  return name === (tree[1].name ?? null);
}

/** Make the children of an element match. @param {Element} parent @param {(Tree | string)[]} trees */
export function patch(parent, trees) {
  const nodes = [...parent.childNodes];
  for (const [i, tree] of trees.entries()) {
    const isText = typeof tree === "string";
    let node = nodes[i];
    if (!matches(node, tree)) {
      node = isText ? document.createTextNode(tree) : document.createElement(tree[0]);
      if (nodes[i]) nodes[i].replaceWith(node);
      else parent.append(node);
    }
    if (!isText) update(/** @type {Element} */ (node), tree);
    else if (node.nodeValue !== tree) node.nodeValue = tree;
  }
  for (const node of nodes.slice(trees.length)) node.remove();
}

/** Let an element grow but not shrink, so that the plots beside it do not jump to and fro. */
export function holdHeight(/** @type {HTMLElement} */ element) {
  new ResizeObserver(() => {
    const { height } = element.getBoundingClientRect();
    requestAnimationFrame(() => element.style.setProperty("--held", `${height}px`));
  }).observe(element);
  element.classList.add("held");
}

export function releaseHeights() {
  for (const each of document.querySelectorAll(".held")) {
    /** @type {HTMLElement} */ (each).style.removeProperty("--held");
  }
}

/** @param {(event: LiveEvent, isUpdate?: boolean) => void} send */
export function connectControls(send) {
  let usesPointer = false;
  /** @param {string} type @param {(control: HTMLInputElement, place: string[]) => void} listener */
  const on = (type, listener) =>
    addEventListener(type, ({ target }) => {
      const control = target instanceof Element ? target.closest(".region [name]") : null;
      const place = [control?.closest(".region")?.id ?? "", control?.getAttribute("name") ?? ""];
      if (control) listener(/** @type {HTMLInputElement} */ (control), place);
    });
  addEventListener("pointerdown", () => {
    usesPointer = true;
  });
  addEventListener("keydown", () => {
    usesPointer = false;
  });
  on("click", (control, place) => control.type === "button" && send(["use", ...place, ""]));
  on("input", (control, place) => {
    edited.add(control);
    if (control.type === "range") send(["slide", ...place, control.value], true);
  });
  // A slider that is dragged back to where it was has no "change".
  for (const type of ["focusout", "pointerup", "pointercancel"]) {
    on(type, (control) => {
      if (type !== "focusout" && control.type !== "range") return;
      if (edited.delete(control) && control.type === "range") send(["end slide"]);
    });
  }
  addEventListener("keydown", ({ key, target }) => {
    const isUnchanged = target instanceof Element && !edited.has(target);
    if (key === "Enter" && isUnchanged && target.matches("dialog input")) send(["close"]);
  });
  on("change", (control, place) => {
    edited.delete(control);
    send(control.type === "range" ? ["end slide"] : ["use", ...place, control.value]);
    // Otherwise the control would take the next Space.
    if (usesPointer || control.type === "text") control.blur();
  });
}
