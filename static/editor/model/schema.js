import { memo } from "../memo.js";

const HUES = 8;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** With more types than this, arbitrary letters are harder to recall than names are to type. */
const MOST_KEYED_TYPES = 20;

/** @param {string} eventType */
export const eventFiller = (eventType) => `E-${eventType}`;

/** The event type that a filler names, or null for a nugget type. @param {string | undefined} filler */
export const fillerEvent = (filler) => (filler?.startsWith("E-") ? filler.slice(2) : null);

/** Imported events may have a type that the schema lacks; it has no roles. @param {Schema} schema @param {string} code @returns {EventType} */
export const typeOf = (schema, code) =>
  schema.event_types.find((type) => type.code === code) ?? { code, name: code, environment: "", key: "", template: "", roles: [] };

/** @param {Schema} schema @param {string} eventType @param {string} role */
export const roleOf = (schema, eventType, role) => typeOf(schema, eventType).roles.find(({ name }) => name === role);

/** @param {Schema} schema @param {string} eventType @param {string} role @param {string | undefined} filler */
export function allows(schema, eventType, role, filler) {
  const found = roleOf(schema, eventType, role);
  return !!found && fillersOf(schema, found).includes(filler);
}

/** What a role takes, likeliest first. `undefined` stands for a nugget with no type. @param {Schema} schema @param {Role} role */
export const fillersOf = (schema, role) => (role.fillers.length ? role.fillers
  : [undefined, ...schema.nugget_types.map(({ code }) => code), ...schema.event_types.map(({ code }) => eventFiller(code))]);

/** @param {Schema} schema @param {string | undefined} filler */
export function fillerName(schema, filler) {
  const eventType = fillerEvent(filler);
  if (eventType) return `${typeOf(schema, eventType).name} event`;
  return schema.nugget_types.find(({ code }) => code === filler)?.name ?? filler ?? "No type";
}

/** One hue for each environment, or for each type where the schema has none. @param {Schema} schema @param {string} code */
export function hueOf(schema, code) {
  const type = typeOf(schema, code);
  const index = type.environment ? schema.environments.indexOf(type.environment) : schema.event_types.indexOf(type);
  return Math.max(index, 0) % HUES;
}

/** A code short enough to stand over one word: "Cell_death" gives "CelDea". @param {string} code */
export function shortCode(code) {
  if (code.length <= 7) return code;
  const parts = code.split(/[_\s.:-]+/).filter(Boolean);
  if (parts.length < 2) return code.slice(0, 6);
  return [parts[0], parts[parts.length - 1]].map((part) => part[0].toUpperCase() + part.slice(1, 3)).join("");
}

/** Whether types are chosen by typing their names rather than by one letter. @param {Schema} schema */
export const needsTypeAhead = ({ event_types, nugget_types }) => Math.max(event_types.length, nugget_types.length) > MOST_KEYED_TYPES;

/**
 * Give each code a letter of its own: the one `wanted` if that is free, else its initial, else another of its letters.
 * @param {string[]} codes @param {(code: string) => string | undefined} wanted
 */
function withLetters(codes, wanted) {
  /** @type {Map<string, string>} */
  const keys = new Map();
  const name = (/** @type {string} */ code) => (fillerEvent(code) ?? code).toLowerCase();
  for (const candidates of [wanted, (/** @type {string} */ code) => name(code)[0], (/** @type {string} */ code) => name(code) + LETTERS]) {
    for (const code of codes.filter((code) => !keys.has(code))) {
      const letter = [...(candidates(code) ?? "")].find((c) => LETTERS.includes(c) && ![...keys.values()].includes(c));
      if (letter) keys.set(code, letter);
    }
  }
  return keys;
}

export const eventKeys = memo((/** @type {Schema} */ schema) => {
  const types = schema.event_types.filter(({ key }) => key || !needsTypeAhead(schema));
  return withLetters(types.map(({ code }) => code), (code) => typeOf(schema, code).key);
});

const nuggetKeys = memo((/** @type {Schema} */ schema) => withLetters(schema.nugget_types.map(({ code }) => code), () => ""));

/** A nugget type has one letter in every role; a sub-event has its type's, unless a nugget type took that. @param {Schema} schema @param {Role} role */
export function fillerKeys(schema, role) {
  const fillers = needsTypeAhead(schema) ? [] : fillersOf(schema, role).flatMap((filler) => filler ?? []);
  fillers.sort((a, b) => Number(!!fillerEvent(a)) - Number(!!fillerEvent(b)) || a.localeCompare(b));
  return withLetters(fillers, (filler) => nuggetKeys(schema).get(filler) ?? eventKeys(schema).get(fillerEvent(filler) ?? ""));
}
