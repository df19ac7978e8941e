"""All the sources' facts as one list of candidates, before the buyer's terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from percorrect.catalog import billing, boards, estimates, logs, request_sizes
from percorrect.catalog.directory import Directory
from percorrect.catalog.exchange import Exchange, commonest
from percorrect.catalog.identities import Identities
from percorrect.catalog.market import Market, tell_suggestions
from percorrect.catalog.pricing import Origin, PriceBook, Quote
from percorrect.catalog.rollup import roll_up
from percorrect.catalog.roster import Block, Roster
from percorrect.catalog.tallies import Tallies
from percorrect.core import progress
from percorrect.core.notices import Code, Level, Notice
from percorrect.core.roles import Role
from percorrect.core.table import Ints, Mask, texts
from percorrect.document.value import Document
from percorrect.document.workload import Tokens
from percorrect.economics.candidates import Candidates
from percorrect.interpret.facts import Board, Log
from percorrect.interpret.findings import Findings
from percorrect.interpret.readings import Answer, Option, Reading, Standing, Topic
from percorrect.interpret.source import Interpretation, interpret

# What is asked only of a table whose scores count.
_SCORE_TOPICS = {Topic.RATE, Topic.SCALE, Topic.TASKS, Topic.ERROR_BAR}


@dataclass(frozen=True, eq=False)
class Catalog:
    """The slow part, which only a change to the tables, to how they are read, or to prices repeats."""

    document: Document
    sources: list[Interpretation]
    # A name for each source, no two alike.
    labels: list[str]
    # The indexes of the sources that only add costs, tokens or prices to the others.
    supplements: set[int]
    roster: Roster
    candidates: Candidates
    currency: str
    # The exchange rates that were used, and the token price of each model that needed one.
    rates: dict[str, float]
    quotes: dict[str, Quote | None]
    # The tokens that estimates rest on, which are a guess while they are being asked for.
    tokens: Tokens | None
    readings: list[Reading]
    notices: list[Notice]
    # All the logs' attempts, in the order of their sources. Its entrants are the last of the candidates.
    ledger: logs.Ledger | None = None
    tallies: Tallies | None = None
    # The catalog under each rival reading, once it has been needed.
    rivals: dict[Option, "Catalog | None"] = field(default_factory=dict)
    # What a mix was made from.
    blend: "Blend | None" = None

    @property
    def plain(self) -> "Catalog":
        """The catalog before any mix."""
        return self.blend.plain if self.blend else self

    def fits(self, document: Document) -> bool:
        """Whether it holds for another document."""
        return inputs(self.document) == inputs(document)


@dataclass(frozen=True, eq=False)
class Blend:
    """The parts, read and matched by model. Only the weights are missing, so moving one is quick."""

    plain: Catalog
    names: tuple[str, ...]
    # None for a name that no source has.
    catalogs: list[Catalog | None]
    # For each part, each model's entry in it, or -1.
    entries: Ints
    roster: Roster
    readings: list[Reading]


def inputs(document: Document) -> tuple[object, ...]:
    """What a catalog depends on."""
    return *plain_inputs(document), document.workload.mix


def plain_inputs(document: Document) -> tuple[object, ...]:
    """The same before any mix."""
    terms = document.terms
    return (
        document.sources,
        document.logs,
        terms.prices,
        terms.aliases,
        terms.currency,
        terms.exchange,
        document.workload.tokens,
    )


def build(document: Document, previous: Catalog | None = None, only: set[int] | None = None) -> Catalog:
    """Read the sources that have changed, then join, price and convert. Of those with scores, `only` some may count."""
    read = [_interpreted(document, index, previous) for index in range(len(document.sources))]
    supplements = _supplements(read)
    sources = [own for own in read if only is None or own.index in only | supplements]
    labels, identities, findings = _labels(document), Identities(document.terms.aliases), Findings()
    tables = {own.index: own.facts for own in sources if isinstance(own.facts, Board)}
    runs = {own.index: own.facts for own in sources if isinstance(own.facts, Log)}
    directories = {index: Directory(board.entrants, labels[index], identities) for index, board in tables.items()}
    joined = {}
    for index in sorted(tables.keys() - supplements):
        others = [
            (tables[other], directories[other]) for other in sorted(supplements) if _serves(document, other, index)
        ]
        joined[index] = boards.joined(tables[index], directories[index], others, findings)

    costless = [index for index, own in joined.items() if own.board.is_scored and own.is_costless]
    costless += [index for index, log in runs.items() if logs.is_costless(log)]
    # A board that is being typed has only not reached its costs yet.
    costless = [index for index in costless if document.sources[index].files]
    tokens = document.workload.tokens or (next(iter(estimates.PRESETS.values())) if costless else None)
    currency = document.terms.currency or commonest([*tables.values(), *runs.values()])
    priced = [(directories[index], board.prices) for index, board in tables.items() if board.prices]
    book = PriceBook(document.terms.prices, priced, identities, currency)
    market = Market(book, Exchange(currency, document.terms.exchange), tokens, document.logs.reprice)

    parts = {index: boards.as_candidates(own, market) for index, own in joined.items()}
    blocks = [Block(directories[index], index, tables[index].row_ids, _pooled(tables[index])) for index in joined]
    everyone, ledger, tallies = list(parts.values()), None, None
    if runs:
        progress.report("Adding up the attempts")
        ledger = logs.merged([billing.billed(log, market, identities, findings) for log in runs.values()])
        request_sizes.decide((own for own in sources if own.index in runs), findings)
        entrants = logs.named([own.entrant for own in ledger.entrants])
        earlier = previous.plain.tallies if previous else None
        logged, tallies = roll_up(ledger, entrants.labels, document.logs.common_tasks, findings, earlier)
        everyone.append(logged)
        blocks.append(Block(Directory(entrants, labels[min(runs)], identities)))
    roster, candidates = Roster(blocks, identities), Candidates.concat(everyone)
    if len(blocks) > 1:
        candidates = replace(candidates, names=texts(roster.labels))

    _tell_prices(document, market, findings, [name for index in supplements for name in tables[index].entrants.names])
    _tell_unjoined(findings, parts, [tables[index] for index in supplements])
    market.exchange.settle(findings, anything_ranks=bool((candidates.listed_cost * candidates.exchange >= 0).any()))
    readings = [
        reading for own in sources for reading in _readings(own, own.index in supplements, parts.get(own.index))
    ]
    readings = [_doubting_dollars(reading, document, currency) for reading in readings]
    _settle_tokens(
        document, tokens, findings, [own for own in readings if own.topic is Topic.COST and own.source in costless]
    )
    return Catalog(
        document,
        read,
        labels,
        supplements,
        roster,
        candidates,
        currency,
        market.exchange.used,
        market.quotes,
        tokens,
        [*readings, *findings.readings],
        [*(notice for own in sources for notice in own.findings.notices), *findings.notices],
        ledger,
        tallies,
    )


def _interpreted(document: Document, index: int, previous: Catalog | None) -> Interpretation:
    source, mark = document.sources[index], document.logs.pass_mark
    for known in previous.sources[index : index + 1] if previous else ():
        if known.source is source and (known.pass_mark == mark or not isinstance(known.facts, Log)):
            return known
    progress.report(f"Reading the columns of {source.name}")
    return interpret(source, index, mark)


def _labels(document: Document) -> list[str]:
    seen: Counter[str] = Counter()
    labels = []
    for source in document.sources:
        seen[source.name] += 1
        labels.append(source.name if seen[source.name] == 1 else f"{source.name} {seen[source.name]}")
    return labels


def _pooled(board: Board) -> Mask | None:
    return None if board.pools is None else board.pools.rows > 1


def _supplements(sources: Sequence[Interpretation]) -> set[int]:
    """Tables of money or tokens beside a table of scores. A column that merely looks like a score does not count."""

    def has_scores(own: Interpretation) -> bool:
        return own.facts is not None and own.columns.roles.is_scored and Role.RATE not in own.columns.roles.guessed

    def is_priced(own: Interpretation) -> bool:
        return isinstance(own.facts, Board) and any((own.facts.costs, own.facts.tokens, own.facts.prices))

    wanting = any(own.facts and own.columns.roles.is_scored and not is_priced(own) for own in sources)
    return {
        own.index
        for own in sources
        if is_priced(own) and not has_scores(own)
        if own.source.beside is not None
        or wanting
        or (any(map(has_scores, sources)) and not own.columns.roles.is_scored)
    }


def _serves(document: Document, supplement: int, board: int) -> bool:
    """Costs that a page prints beside one table of scores are not those of its others."""
    own, other = document.sources[supplement], document.sources[board]
    return own.beside is None or (own.files == other.files and own.beside == other.chosen)


def _readings(source: Interpretation, is_supplement: bool, candidates: Candidates | None) -> list[Reading]:
    """A source's readings, now that it is known what its figures are needed for."""
    readings = [own for own in source.findings.readings if not (is_supplement and own.topic in _SCORE_TOPICS)]
    if candidates is None:
        return readings
    if not (uncounted := np.isnan(candidates.tasks)).any():
        return readings
    is_total = candidates.unit == "total"
    totals = is_total & (candidates.listed_cost > 0)
    is_partial = is_total & np.isnan(candidates.listed_cost) & (not np.isfinite(candidates.listed_cost).any())
    if not (totals | is_partial).any() or not uncounted[totals | is_partial].all():
        return readings
    standing, level = (Standing.INDEXED, Level.UNIT) if totals.any() else (Standing.OPEN, Level.QUESTION)
    question = Notice(level, Code.HOW_MANY_TASKS).about(source.index)
    return [
        replace(own, standing=standing, notice=question) if own.topic is Topic.TASKS and not own.is_question else own
        for own in readings
    ]


def _doubting_dollars(reading: Reading, document: Document, currency: str) -> Reading:
    """Amounts without a sign pass for dollars only where the buyer works in dollars."""
    if reading.topic is not Topic.CURRENCY or reading.source is None or reading.is_question or currency == "USD":
        return reading
    if document.sources[reading.source].sheet.currency:
        return reading
    question = Notice(Level.QUESTION, Code.BARE_BESIDE_OTHER, currency=currency).about(reading.source)
    return replace(reading, standing=Standing.OPEN, notice=question)


def _settle_tokens(document: Document, tokens: Tokens | None, findings: Findings, costless: list[Reading]) -> None:
    """`costless` are the cost readings of the sources that have no cost."""
    if tokens is None:
        return

    def option(own: Tokens, preset: str | None = None) -> Option:
        return Option(Answer.TOKENS, own, partial(Document.with_workload, tokens=own), preset)

    presets = {own: option(own, name) for name, own in estimates.PRESETS.items()}
    taken = presets.get(tokens) or option(tokens)
    if document.workload.tokens:
        notice = Notice(Level.ASSUMPTION, Code.TOKENS_PER_TASK, input=tokens.input, output=tokens.output)
        findings.decide(Topic.TOKENS, Standing.SETTLED, notice, taken, others=presets.values())
    else:
        columns = [own for reading in costless for own in reading.others]
        findings.decide(
            Topic.TOKENS,
            Standing.OPEN,
            Notice(Level.QUESTION, Code.HOW_MANY_TOKENS),
            taken,
            rivals=presets.values(),
            others=columns,
        )


def _tell_prices(document: Document, market: Market, findings: Findings, offered: list[str]) -> None:
    market.tell(findings, offered)
    if unused := [name for name in document.terms.prices if name not in market.book.used]:
        findings.tell(Level.CAUTION, Code.UNMATCHED_PRICES, names=unused)
    listed, logged = (Option(Answer.REPRICE, own, partial(Document.with_logs, reprice=own)) for own in (True, False))
    if market.reprice and any(quote and quote.origin is Origin.LIST for quote in market.quotes.values()):
        findings.decide(
            Topic.REPRICE, Standing.SETTLED, Notice(Level.ASSUMPTION, Code.REPRICED), listed, others=[logged]
        )
    elif market.gaps:
        for name, ratio in market.gaps.items():
            findings.tell(Level.CAUTION, Code.COST_GAP, name=name, ratio=ratio)
        standing = Standing.CONTESTED if market.reprice is None else Standing.SETTLED
        findings.decide(Topic.REPRICE, standing, Notice(Level.ASSUMPTION, Code.LOGGED_COSTS), logged, rivals=[listed])


def _tell_unjoined(findings: Findings, parts: dict[int, Candidates], supplements: list[Board]) -> None:
    offered = [name for board in supplements if board.costs for name in board.entrants.labels]
    unmatched = [name for own in parts.values() for name in own.names[np.isnan(own.listed_cost)]] if offered else []
    tell_suggestions(findings, unmatched, offered)
