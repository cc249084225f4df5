// Presses random keys at the reducer, as the keyboard would, and gives every work that it passed through.
async ({ seed, steps }) => {
  const { default: modules } = await import(document.querySelector("script[type=module]").src);
  const { initialState, reduce } = modules["state/reducer.js"];
  const { keyAction, pickerAction } = modules["input/keyboard.js"];
  const { letterOffers, digitOffers } = modules["input/offers.js"];
  const { schema, assignment } = JSON.parse(document.getElementById("boot").textContent);

  const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const any = (list) => list[below(list.length || 1)];
  const freeze = (value) => {
    if (value && typeof value === "object" && !Object.isFrozen(value)) Object.values(Object.freeze(value)).forEach(freeze);
    return value;
  };
  const KEYS = "] ] [ . . . , Enter Enter Delete Escape ( ) < > = + Shift+R Shift+A Shift+O Shift+X Shift+M Shift+M Shift+L Shift+ArrowRight".split(" ");

  function choose(state) {
    if (state.picker) return pickerAction({ ...state.picker, index: below(state.picker.options.length) }, "Enter");
    const roll = below(20);
    if (roll < 3) return { type: "select", token: below(assignment.document.words.length), fragment: !below(4) };
    if (roll < 5 && state.work.events.length) return { type: "selectWords", offsets: any(state.work.events).trigger.offsets };
    if (roll < 10) return any(digitOffers(state)?.offers ?? [])?.action;
    if (roll < 12) return any(letterOffers(state)?.offers ?? [])?.action;
    return keyAction(state, roll === 12 && !below(2) ? any(["Ctrl+Z", "Ctrl+Y"]) : any(KEYS));
  }

  let state = freeze(initialState(schema, assignment, "r"));
  // An account of undo kept apart from the reducer's: the works of the present line of history, and the place in it.
  const line = [JSON.stringify(state.work)];
  let place = 0;
  const works = [];
  const edits = new Set();
  const expect = (what) => {
    if (JSON.stringify(state.work) !== line[place]) throw new Error(`${what} did not restore step ${place}`);
  };
  for (let step = 0; step < steps; step++) {
    const action = choose(state);
    if (!action) continue;
    const before = state.work;
    state = freeze(reduce(state, action));
    if (state.work === before) continue;
    works.push(state.work);
    edits.add(action.type);
    if (action.type === "undo" || action.type === "redo") place += action.type === "undo" ? -1 : 1;
    else line.splice(++place, Infinity, JSON.stringify(state.work));
    expect(action.type);
  }
  for (const [type, by, end] of [["undo", -1, 0], ["redo", 1, line.length - 1]]) {
    while (place !== end) {
      state = reduce(state, { type });
      place += by;
      expect(type);
    }
  }
  return JSON.stringify({ works, edits: [...edits] });
}
