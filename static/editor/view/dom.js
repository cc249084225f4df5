// Views are plain descriptions of elements; `patch` makes the page match them. Text only ever becomes text nodes.

/** What each element shows, and its children, so that the page itself is never read. @type {WeakMap<Node, {view: View, nodes: ChildNode[]}>} */
const shown = new WeakMap();

/**
 * Props are attributes, but for `key` (identity among siblings), `action` (dispatched on a click), `place` (its own style)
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

const BLANK = h("");

/** A view that is the very object drawn last time is skipped, with all below it. @param {HTMLElement} element @param {View} view */
export function patch(element, view) {
  let drawn = shown.get(element);
  if (!drawn) shown.set(element, drawn = { view: BLANK, nodes: [] });
  const { view: old } = drawn;
  if (old === view) return;
  for (const name in old.props) if (!(name in view.props)) setProp(element, name, null);
  for (const name in view.props) if ((view.props[name] ?? false) !== (old.props[name] ?? false)) setProp(element, name, view.props[name]);
  drawn.view = view;
  drawn.nodes = patchChildren(element, old.children, drawn.nodes, view.children);
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function setProp(element, name, value) {
  if (name === "key" || name === "action") return;
  if (name === "place") element.style.cssText = value;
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
  const spare = Map.groupBy(old.keys(), (i) => identity(old[i]));
  const places = children.map((child) => spare.get(identity(child))?.shift());
  for (const unused of spare.values()) for (const i of unused) oldNodes[i].remove();
  let next = parent.firstChild;
  return children.map((child, i) => {
    const place = places[i];
    const node = place !== undefined ? oldNodes[place] : typeof child === "string" ? new Text() : document.createElement(child.tag);
    if (place === undefined || child !== old[place]) fill(node, child);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    return node;
  });
}

/** @param {ChildNode} node @param {Child} child */
function fill(node, child) {
  if (typeof child === "string") node.nodeValue = child;
  else patch(/** @type {HTMLElement} */ (node), child);
}
