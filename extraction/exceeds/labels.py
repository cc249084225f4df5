"""The labels that a schema puts on the grid."""

import numpy as np

from extraction.events import LINK_PREFIX, Argument, Schema


class Labels:
    """A THL cell names a nugget's *kind*, and an EAL cell an event type's role.

    The kinds are the nugget types, then the roles that take untyped nuggets, then the event types. After
    them a chain cell has `broken` (this THL's nugget is inconsecutive) and `step` (HTL).
    """

    def __init__(self, schema: Schema) -> None:
        self.event_types = sorted(schema.event_types)
        self.roles = sorted({role for roles in schema.event_types.values() for role in roles})
        untyped = [r for r in self.roles if any(schema.allows(code, r, None) for code in self.event_types)]
        self.nugget_types: list[str | None] = [
            *sorted(schema.nugget_types),
            *[None] * len(untyped),
            *(LINK_PREFIX + code for code in self.event_types),
        ]
        """Each kind as an argument's `nugget_type`."""
        self.kinds = len(self.nugget_types)
        self.first_event = self.kinds - len(self.event_types)
        self.broken, self.step = self.kinds, self.kinds + 1
        self.type_index = {code: index for index, code in enumerate(self.event_types)}
        self.role_index = {role: index for index, role in enumerate(self.roles)}
        self.kind_index = {name: kind for kind, name in enumerate(self.nugget_types) if name}
        self._untyped = {role: len(schema.nugget_types) + index for index, role in enumerate(untyped)}

        self.legal = np.zeros((len(self.event_types), len(self.roles), self.kinds), dtype=bool)
        for code, roles in schema.event_types.items():
            for role, fillers in roles.items():
                kinds = [self.kind_index[name] for name in fillers or self.kind_index]
                kinds += [] if fillers else [self._untyped[role]]
                self.legal[self.type_index[code], self.role_index[role], kinds] = True

    def kind_of(self, event_type: int, argument: Argument) -> int | None:
        """An argument's kind. One without a known nugget type gets the first that its role takes."""
        if argument.nugget_type in self.kind_index:
            return self.kind_index[argument.nugget_type]
        role = self.role_index.get(argument.role)
        if role is None:
            return None
        legal = self.legal[event_type, role, : self.first_event]
        if argument.role in self._untyped and legal[self._untyped[argument.role]]:
            return self._untyped[argument.role]
        return int(legal.argmax()) if legal.any() else None
