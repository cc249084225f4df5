// Views are plain descriptions of elements; `patch` makes the page match them. Text only ever becomes text nodes.

/** What each element shows, and its children, so that the page itself is never read. @type {WeakMap<Node, {view: View, nodes: ChildNode[]}>} */
const shown = new WeakMap();

/**
 * Props are attributes, but for `key` (identity among siblings), `action` (dispatched on a click), `place` (a box in pixels)
 * and `html` (markup that the server has made safe).
 * @param {string} selector a tag and its classes, as in "div.card.wide" @param {Record<string, any> | null} [props] @param {Children[]} children
 * @returns {View}
 */
export function h(selector, props, ...children) {
  const dot = selector.indexOf(".");
  const tag = dot < 0 ? selector : selector.slice(0, dot);
  props ??= {};
  if (dot >= 0) props.class = selector.slice(dot + 1).replaceAll(".", " ") + (props.class ? ` ${props.class}` : "");
  return { tag, identity: `${tag} ${props.key ?? props.id ?? ""}`, props, children: flatten(children, []) };
}

/** @param {Children[]} children @param {Child[]} flat */
function flatten(children, flat) {
  for (const child of children) {
    if (Array.isArray(child)) flatten(child, flat);
    else if (child) flat.push(child);
  }
  return flat;
}

/** The names whose values are true. @param {Record<string, unknown>} names */
export const classes = (names) => Object.keys(names).filter((name) => names[name]).join(" ");

/** The action of the nearest element that has one. @param {Node | null} node @returns {Action | undefined} */
export const actionAt = (node) => (node ? shown.get(node)?.view.props.action ?? actionAt(node.parentNode) : undefined);

/** A view that is the very object drawn last time is skipped, with all below it. @param {HTMLElement} element @param {View} view */
export function patch(element, view) {
  const { view: old, nodes = [] } = shown.get(element) ?? {};
  if (old === view) return;
  for (const name in old?.props) if (!(name in view.props)) setProp(element, name, null);
  for (const name in view.props) if (view.props[name] !== old?.props[name]) setProp(element, name, view.props[name]);
  shown.set(element, { view, nodes: patchChildren(element, old?.children ?? [], nodes, view.children) });
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name === "key" || name === "action") return;
  if (name === "place") element.style.cssText = `left:${value.left}px;top:${value.top}px;width:${value.width}px`;
  else if (name === "html") element.innerHTML = value ?? "";
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** @param {Child} child */
const identity = (child) => (typeof child === "string" ? "" : child.identity);

/** @param {HTMLElement} parent @param {Child[]} old @param {ChildNode[]} oldNodes @param {Child[]} children @returns {ChildNode[]} */
function patchChildren(parent, old, oldNodes, children) {
  if (old.length === children.length && children.every((child, i) => identity(child) === identity(old[i]))) {
    children.forEach((child, i) => child !== old[i] && fill(oldNodes[i], child));
    return oldNodes;
  }
  const spare = Map.groupBy(oldNodes, (_, i) => identity(old[i]));
  const nodes = children.map((child) =>
    spare.get(identity(child))?.shift() ?? (typeof child === "string" ? new Text() : document.createElement(child.tag)));
  for (const unused of spare.values()) for (const node of unused) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, i) => {
    fill(node, children[i]);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
  return nodes;
}

/** @param {ChildNode} node @param {Child} child */
function fill(node, child) {
  if (typeof child !== "string") patch(/** @type {HTMLElement} */ (node), child);
  else if (node.nodeValue !== child) node.nodeValue = child;
}
