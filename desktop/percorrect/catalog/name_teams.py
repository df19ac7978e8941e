"""A name that holds an agent, or several models."""

import re

from percorrect.catalog.name_makers import has_open_weights
from percorrect.catalog.name_parts import is_setting_word, parse_effort, parse_model, setting_text
from percorrect.catalog.name_words import SIZE, fold, split_words, vocabulary
from percorrect.core.model_id import ModelId

# No model's name is this long, and reading a paragraph by the rules would only be slow.
_LONGEST_NAME = 300
_SUPERSCRIPTS = re.compile("([⁰¹²³⁴-⁹]+)|<sup>([0-9]+)</sup>")
_BOLD = re.compile(r"\*\*(.+?)\*\*")
# These mark a row's place on one day, and are no part of its name.
_BADGES = re.compile("[🥇🥈🥉🏆🆕]")
_JOINER_OR_BRACKET = re.compile(r"[(\[]|[)\]]|\s(?:[+&/→]|->)\s|(?<=[\w)])\+(?=\w)")
_AGENT_THEN_MODEL = re.compile(r"\s(?:[-–—/|·×x]|w/|with|using)\s|:\s")
_TWO_WORDS_THEN_MODEL = re.compile(r"\s*([a-z]+[ _-][a-z]+)[ _-](.+)")
_MODEL_IN_BRACKETS = re.compile(r"([^()]+)\((.+)\)\s*")


def parse_name(name: str) -> tuple[str, list[ModelId]]:
    """A name's agent, or "", and its one or more models in order."""
    # Folding would turn the footnote in "GPT-5 ¹" into the version 5.1.
    text = fold(_SUPERSCRIPTS.sub(r"^\1\2", name))
    if len(text) > _LONGEST_NAME:
        return "", [ModelId("", "-".join(text.split()))]
    members = _members(_BOLD.sub(r" \1 ", _BADGES.sub(" ", text).strip() or text))
    first_model = next((index for index, member in enumerate(members) if _is_model(member)), len(members) - 1)
    inner_agent, first = _split_off_agent(members[first_model])
    agents = [*members[:first_model], inner_agent]
    models = [parse_model(first)]
    for member in members[first_model + 1 :]:
        if _key(member) in vocabulary().agents:
            agents.append(member)
        elif _is_only_settings(member):
            models[-1] = with_effort(models[-1], member)
        else:
            models.append(parse_model(member))
    agent = agent_text(" ".join([*agents, *(model.agent for model in models)]))
    return agent, [_apart_if_tuned(model, agent) for model in models]


def _apart_if_tuned(model: ModelId, agent: str) -> ModelId:
    """Beside open weights, an unknown agent or remark may be what someone calls their own training of them.

    That is another model than its base, so it has neither its maker nor its price.
    """
    known = vocabulary()
    if not (agent or model.setting) or model.vendor not in known.vendor_sellers:
        return model
    if not has_open_weights(model.model.split("-")):
        return model
    spaced = f" {agent.replace('-', ' ')} "
    is_agent = not agent or " agent " in spaced or any(f" {own} " in spaced for own in known.agents)
    remarks = [word for word in known.words(known.quantised.sub(" ", model.setting)) if word.isalpha() and word[1:]]
    unknown = [word for word in remarks if not is_setting_word(word) and word not in known.remarks]
    names = unknown if is_agent else [agent, *unknown]
    return model._replace(vendor="", model="-".join([model.model, *names])) if names else model


def agent_text(folded: str) -> str:
    """An agent's name without its separators."""
    words = split_words(folded.replace(" + ", " "))
    return "" if " ".join(words) in vocabulary().blank else "-".join(words)


def with_effort(identity: ModelId, folded: str) -> ModelId:
    """The identity with the settings that a separate text gives."""
    return identity._replace(setting=setting_text({*identity.setting.split(), *parse_effort(folded)}))


def _key(text: str) -> str:
    return " ".join(split_words(text))


def _members(text: str) -> list[str]:
    """The members of "a + b". A plus in brackets, or in a name such as c++, splits nothing."""
    members = []
    start = depth = 0
    for match in _JOINER_OR_BRACKET.finditer(text):
        if match[0] in "([":
            depth += 1
        elif match[0] in ")]":
            depth = max(depth - 1, 0)
        elif not depth and _joins(text[start : match.start()], match[0], text[match.end() :]):
            members.append(text[start : match.start()])
            start = match.end()
    members.append(text[start:])
    return members if all(map(split_words, members)) else [text]


def _joins(left: str, mark: str, right: str) -> bool:
    if mark == " + ":
        return True
    if mark == "+":
        return _has_family(right)
    # Other marks also stand after a vendor, as in "DeepSeek / DeepSeek V3".
    return _has_family(left) and _has_family(right) and _key(left) not in vocabulary().vendors


def _has_family(text: str) -> bool:
    known = vocabulary()
    words = known.words(text)
    # An agent may carry a version: Claude Code 2.1.
    is_agent = " ".join(word for word in words if not word.lstrip("v")[:1].isdigit()) in known.agents
    return not is_agent and bool(known.families_in(words))


def _is_model(text: str) -> bool:
    return _has_family(text) or any(SIZE.fullmatch(word) for word in split_words(text))


def _is_only_settings(text: str) -> bool:
    known = vocabulary()
    return set(known.words(text)) <= known.efforts | known.thinking | known.other_settings


def _split_off_agent(text: str) -> tuple[str, str]:
    """The agent, or "", and the model of "Agent (model)", "Agent with model" or "Agent - model"."""
    splits = [(text[: match.start()], text[match.end() :]) for match in _AGENT_THEN_MODEL.finditer(text)]
    if match := _MODEL_IN_BRACKETS.fullmatch(text):
        splits.append((match[1], match[2]))
    # "Codex GPT-5" may be gpt-5-codex, so without a mark only an agent's name of two words counts.
    if (match := _TWO_WORDS_THEN_MODEL.fullmatch(text)) and _key(match[1]) in vocabulary().agents:
        splits.append((match[1], match[2]))
    return next((split for split in splits if _may_be_an_agent(split[0]) and _answers(split[1])), ("", text))


def _may_be_an_agent(text: str) -> bool:
    known = vocabulary()
    key = _key(text)
    if not key or key in known.vendors or key in known.hosts or text.count("(") != text.count(")"):
        return False
    return not _is_model(text) and known.tuning.isdisjoint(key.split())


def _answers(text: str) -> bool:
    """Whether text names a known maker's model as the one that gives the answers."""
    return _has_family(text) and vocabulary().helpers.isdisjoint(split_words(text)) and bool(parse_model(text).vendor)
