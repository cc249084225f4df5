// The shapes that the editor's JSDoc names. Those with snake_case keys travel to or from the server.

/** Token indices in the order picked. Never sorted. */
type Nugget = number[];

/** A sub-event argument has `event_id`, that event's trigger as `offsets`, and "E-" + its type as `nugget_type`. */
interface Argument { argument_type: string; offsets: Nugget; nugget_type?: string; event_id?: string; confidence?: number }
interface SciEvent { id: string; event_type: string; trigger: { offsets: Nugget }; arguments: Argument[]; confidence?: number }
interface PinnedComment { text: string; event: string | null; role: string | null; offsets: Nugget }

/** All that is saved, and all that undo restores. */
interface Work {
  events: SciEvent[];
  parked: { event: string; argument: Argument }[];
  rejected: string[];
  completed: string[];
  comments: PinnedComment[];
  minor: string[];
  disputes: { key: string; text: string }[];
}

interface Role { name: string; fillers: string[] }
interface EventType { code: string; name: string; environment: string; key: string; template: string; roles: Role[] }
interface Schema { nugget_types: { code: string; name: string }[]; event_types: EventType[]; environments: string[] }

interface Abstract { doc_id: string; title: string; venue: string; year: number | null; words: string[]; gaps: string[]; sentence_starts: number[] }
interface Problem { rule: string; message: string; event: string; role: string | null }
interface Conflict {
  key: string; kind: string; message: string; minor: boolean;
  event_before: string | null; event_after: string | null;
  argument_before: Argument | null; argument_after: Argument | null;
}
interface Review {
  kind: "inspection" | "gold"; by: string; outcome: string; reason: string;
  before: SciEvent[]; events: SciEvent[]; conflicts: Conflict[]; comments: PinnedComment[];
}
interface Choice { id: string; options: { label: string; event: SciEvent | null }[] }
interface Question { id: number; text: string; offsets: Nugget; answer: string | null }
interface Assignment extends Work {
  id: number; task: "annotate" | "inspect" | "adjudicate"; state: string; version: number;
  actions: string[]; notice: string; author: string | null; document: Abstract;
  suggestions: SciEvent[]; completions: boolean;
  baseline: SciEvent[] | null; changes: Conflict[] | null; raised: { key: string; message: string; text: string }[];
  review: Review | null; choices: Choice[] | null; questions: Question[];
  return_threshold: number; schema_version: number;
}
interface Project { slug: string; name: string; url: string }
interface Boot {
  assignment: Assignment | null; task: Assignment["task"]; schema: Schema & { version: number }; project: Project;
  user: { id: number; first_time: boolean }; login_url: string;
}
interface Example { doc_id: string; event_type: string; role: string | null; nugget_type: string | null; before: string; words: string; after: string }
interface Completion { event_types: { type: string; confidence: number }[]; arguments: Record<string, Argument[]> }

/** An event, one of its roles, or one argument (placed or parked) in that role. */
interface Focus { event: string; role?: string; argument?: Argument }
interface Fragment { anchor: number; head: number }
/** An event as the cards list it. */
interface Row { event: SciEvent; depth: number; suggested: boolean }
/** A trigger or an argument, as drawn on the text. */
interface Mark { event: SciEvent; argument?: Argument; offsets: Nugget; suggested: boolean }
/** Words outlined on the text that are no part of the work, such as the other side of a conflict. */
interface Ghost { offsets: Nugget; label: string }

/** One stop of the review: a conflict, a comment, or a choice between versions. */
interface ReviewItem {
  key: string;
  kind: "conflict" | "correction" | "change" | "dispute" | "comment" | "choice";
  text: string; event: string | null; role: string | null; ghosts: Ghost[];
  conflict?: Conflict; comment?: PinnedComment; choice?: Choice;
}

interface Action { type: string; [detail: string]: any }
interface PickerOption { label: string; detail?: string; action: Action }
interface Picker { title: string; query: string; index: number; options: PickerOption[] }
/** Asks for a line of text, then dispatches `action` with it as `text`. */
interface Prompt { title: string; action: Action; text: string; optional?: boolean }
/** `item` is the key of the current review item. */
interface Snapshot { work: Work; focus: Focus | null; item: string | null; cursor: number | null }
type SaveStatus = "saved" | "saving" | "offline" | "logged-out" | "refused" | "clash" | "closed";
interface Previous { id: number; text: string; withdrawable: boolean }
interface Lesson { number: number; of: number; text: string }
/** What the page shows while no document is open. */
interface Idle { title: string; text: string; previous: Previous | null }
/** An edit that the server has not confirmed. `sent` is the save that was under way, which may have landed. */
interface Backup { version: number; schema: number; work: Work; sent: Work | null }

interface State extends Snapshot {
  schema: Schema; assignment: Assignment;
  past: Snapshot[]; future: Snapshot[];
  /** New event ids are `idPrefix` plus a count. */
  idPrefix: string; minted: number;
  selection: Fragment[]; addingFragment: boolean;
  jump: { extend: boolean; letter: string | null; page: number } | null;
  picker: Picker | null; prompt: Prompt | null;
  /** A prompt that a click elsewhere put away, whose text comes back when it is next asked. */
  unsent: Prompt | null;
  panel: string | null;
  message: { text: string; refusal: boolean } | null;
  save: { status: SaveStatus; detail: string };
  /** A hand-over is under way, so input is ignored. */
  busy: boolean;
  /** What the server found in `events`, which edits may have replaced since. */
  check: { events: SciEvent[] | null; problems: Problem[]; conflicts: Conflict[] };
  /** The model's guesses, by trigger. `known` names the other events that it was told of. */
  completions: Record<string, Completion & { known: string }>;
  examples: { title: string; found: Example[] } | null;
  guidelines: { brief: string; full: string } | null; fullGuidelines: boolean;
  /** Another version of the work, until the person chooses between the two. */
  rival: Work | null;
  keySheet: boolean;
  /** The assignment handed over last, and how that went. */
  previous: Previous | null;
  /** Whether to invite the person to the guided exercise, and the exercise's present instruction. */
  invited: boolean; lesson: Lesson | null;
}

type Dispatch = (action: Action) => void;
/** Takes an action and gives the keys of the state that it changes. */
type Step = (state: State, action: Action) => Partial<State>;

/** Something the person can do now. Each is a key, a button, or both. */
interface Offer { label: string; key?: string; detail?: string; action: Action; current?: boolean; hue?: number }
interface Offers { title: string; offers: Offer[] }
interface Command {
  id: string; keys: string[]; label: string; help: string;
  /** The row of the action bar that shows it while it applies. */
  bar?: "decide" | "edit";
  /** What it would do now, or nothing where it does not apply. */
  action(state: State, geometry?: Geometry): Action | null | undefined | false | 0 | "";
}

interface View { tag: string; identity: string; props: Record<string, any>; children: Child[] }
type Child = View | string;
type Children = Child | null | undefined | false | 0 | Children[];
/** A stretch of one line of the text, in pixels from its left edge. */
interface Box { left: number; right: number; line: number }
/** Where the words lie: the boxes of each token, and the tokens of each line. */
interface Geometry { boxes: Box[][]; lines: number[][]; lineHeight: number; width: number; labelFont: string }
/** A code or tag over the text. One that is `spare` gives way where room is short. */
interface Label { text: string; box: Box; class: string; action?: Action; title?: string; token?: number; spare?: boolean }
