// Views are plain descriptions of elements; `patch` makes the page match them. Text only ever becomes text nodes.

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * Props are attributes, but for `key` (identity among siblings), `action` (dispatched on a click), `place` (a box in pixels),
 * `value` (a field's first text) and `html` (markup that the server has made safe).
 * @param {string} selector a tag and its classes, as in "div.card.wide" @param {Record<string, any> | null} [props] @param {Children[]} children
 * @returns {View}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  if (props?.class) classes.push(props.class);
  const flat = /** @type {(Child | null)[]} */ (/** @type {unknown[]} */ (children).flat(4));
  return { tag, props: { ...props, class: classes.join(" ") || null }, children: flat.filter((child) => !!child).map((child) => /** @type {Child} */ (child)) };
}

/** The names whose values are true. @param {Record<string, unknown>} names */
export const classes = (names) => Object.keys(names).filter((name) => names[name]).join(" ");

/** The action of the nearest element that has one. @param {Node | null} node @returns {Action | undefined} */
export const actionAt = (node) => (node ? shown.get(node)?.props.action ?? actionAt(node.parentNode) : undefined);

/** A view that is the very object drawn last time is skipped, with all below it. @param {HTMLElement} element @param {View} view */
export function patch(element, view) {
  const old = shown.get(element);
  if (old === view) return;
  shown.set(element, view);
  for (const name in old?.props) if (!(name in view.props)) setProp(element, name, null);
  for (const name in view.props) if (view.props[name] !== old?.props[name]) setProp(element, name, view.props[name]);
  if (!("html" in view.props)) patchChildren(element, view.children);
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name === "key" || name === "action") return;
  if (name === "place") for (const side in value) element.style.setProperty(side, `${value[side]}px`);
  else if (name === "html") element.innerHTML = value ?? "";
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** @param {Child | undefined} child */
const identity = (child) => (typeof child === "object" ? `${child.tag} ${child.props.key ?? child.props.id ?? ""}` : "");

/** @param {HTMLElement} parent @param {Child[]} children */
function patchChildren(parent, children) {
  const spare = Map.groupBy(parent.childNodes, (node) => identity(shown.get(node)));
  const nodes = children.map((child) =>
    spare.get(identity(child))?.shift() ?? (typeof child === "string" ? new Text() : document.createElement(child.tag)));
  for (const unused of spare.values()) for (const node of unused) node.remove();
  let next = parent.firstChild;
  children.forEach((child, i) => {
    const node = nodes[i];
    if (typeof child !== "string") patch(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
}
