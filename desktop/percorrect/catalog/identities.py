"""ModelIds under the buyer's aliases."""

from collections.abc import Mapping

from percorrect.catalog.names import identify, same_model
from percorrect.core.model_id import ModelId, ModelName


class Identities:
    """An alias holds for every spelling and setting of its name."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases: dict[str, list[tuple[ModelId, str]]] = {}
        for name, other in aliases.items():
            self._aliases.setdefault(identify(name).model, []).append((identify(name), other))

    def of(self, model: ModelName) -> ModelId:
        """What a name stands for."""
        identity = identify(model.name, model.agent or "", model.effort or "")
        if not (alias := self._alias(identity)):
            return identity
        own, meant = alias[0], identify(alias[1])
        setting = meant.setting if identity.setting == own.setting else identity.setting
        return meant._replace(setting=setting, agent=meant.agent or identity.agent, host=meant.host or identity.host)

    def spelling(self, name: str) -> str:
        """The name under which a model's vendor and list price are looked up."""
        alias = self._alias(identify(name)) if self._aliases else None
        return alias[1] if alias else name

    def sources_of(self, identity: ModelId) -> list[ModelId]:
        """An identity, and those that an alias turns into its model."""
        aliases = (alias for own in self._aliases.values() for alias in own)
        return [identity, *(own for own, other in aliases if identify(other).model == identity.model)]

    def _alias(self, identity: ModelId) -> tuple[ModelId, str] | None:
        fitting = [alias for alias in self._aliases.get(identity.model, ()) if same_model(alias[0], identity)]
        return min(fitting, key=lambda alias: alias[0] != identity, default=None)
