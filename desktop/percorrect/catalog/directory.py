"""Finding a model among one source's entrants."""

import unicodedata
from collections import defaultdict
from functools import cached_property

from percorrect.catalog.identities import Identities
from percorrect.catalog.names import same_offer, telling_words
from percorrect.core.model_id import ModelId, ModelName
from percorrect.interpret.facts import Entrants

# Parsing a name is slow, so only those that have a model's words are parsed, until this many have been looked for.
_MOST_SEARCHES = 50
# How well a name fits a row.
_AS_WRITTEN, _SAME_ID, _SAME_OFFER = range(3)


class Directory:
    """`label` is the source's name, which a mark can ask for."""

    def __init__(self, entrants: Entrants, label: str, identities: Identities) -> None:
        self.entrants, self.label, self._identities = entrants, label, identities
        self._searched: dict[str, list[int]] = {}

    def identity(self, index: int) -> ModelId:
        """What an entrant is."""
        return self._identities.of(self.entrants.name(index))

    def find(self, model: ModelName) -> list[int]:
        """The entrants that a name means: those that fit it best.

        A name without an agent or effort means all that a column adds to it, so a column's new role loses nothing.
        """
        fits = self._fits(model, self._by_name.get(model.name.casefold(), []))
        if _AS_WRITTEN not in fits.values():
            fits = self._fits(model, self.of_model(self._identities.of(model)))
        best = min(fits.values(), default=_AS_WRITTEN)
        found = [index for index, fit in fits.items() if fit == best and not (model.exact and fit == _SAME_OFFER)]
        return found if model.twin is None else found[model.twin : model.twin + 1]

    def name(self, index: int) -> ModelName:
        """The name that finds this entrant, and that will find no other of this table if its row goes."""
        model = self.entrants.name(index)._replace(marks=self.entrants.marks.get(index, ()))
        siblings = [other for other in self.of_model(self.identity(index)) if other != index]
        fits = set(self._fits(model, siblings).values())
        if _SAME_ID in fits:
            model = model._replace(marks=(*model.marks, model.name))
        model = model._replace(exact=_SAME_OFFER in fits)
        alike = self.find(model)
        return model._replace(twin=alike.index(index)) if len(alike) > 1 and index in alike else model

    def of_model(self, identity: ModelId) -> list[int]:
        """The entrants that are this model, in any setting and of any date."""
        if len(self._searched) > _MOST_SEARCHES:
            return self._by_model.get(identity.model, [])
        if identity.model not in self._searched:
            near = {index for own in self._identities.sources_of(identity) for index in self._with_words(own)}
            self._searched[identity.model] = [i for i in sorted(near) if self.identity(i).model == identity.model]
        return self._searched[identity.model]

    def _fits(self, model: ModelName, among: list[int]) -> dict[int, int]:
        return {index: fit for index in among if (fit := self._fit(model, index)) is not None}

    def _fit(self, model: ModelName, index: int) -> int | None:
        own = self.entrants.name(index)
        if not self._holds(index, model.marks):
            return None
        parts = list(zip((model.agent, model.effort), (own.agent, own.effort), strict=True))
        shared = [(asked, given) if None not in (asked, given) else (None, None) for asked, given in parts]
        # What only the name has may stand in a column that has no role now.
        unshared = tuple(asked for asked, given in parts if asked and given is None)
        pairs = [(model, own)]
        if self._holds(index, unshared):
            pairs.append(
                (ModelName(model.name, shared[0][0], shared[1][0]), ModelName(own.name, shared[0][1], shared[1][1]))
            )
        if any(_folded(asked) == _folded(given) for asked, given in pairs):
            return _AS_WRITTEN
        identities = [(self._identities.of(asked), self._identities.of(given)) for asked, given in pairs]
        if any(asked == given for asked, given in identities):
            return _SAME_ID
        return _SAME_OFFER if any(same_offer(*pair) for pair in identities) else None

    def _holds(self, index: int, marks: tuple[str, ...]) -> bool:
        if not marks:
            return True
        texts = (self.label, self.entrants.names[index], *self.entrants.cells(index))
        return {mark.casefold() for mark in marks} <= {text.casefold() for text in texts}

    def _with_words(self, identity: ModelId) -> list[int]:
        found = list(range(len(self._spelt)))
        for word in sorted(telling_words(identity), key=str.isalpha):
            found = [index for index in found if word in self._spelt[index]]
        return found

    @cached_property
    def _spelt(self) -> list[str]:
        return [unicodedata.normalize("NFKC", label).casefold() for label in self.entrants.labels]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, name in enumerate(self.entrants.names):
            found[name.casefold()].append(index)
        return found

    @cached_property
    def _by_model(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index in range(len(self.entrants)):
            found[self.identity(index).model].append(index)
        return found


def _folded(model: ModelName) -> tuple[str, ...]:
    return tuple((part or "").casefold() for part in (model.name, model.agent, model.effort))
