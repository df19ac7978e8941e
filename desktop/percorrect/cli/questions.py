"""Open questions, each with the options that settle it."""

import re
import shlex
from collections.abc import Iterator

from percorrect.core import figures
from percorrect.core.errors import InputError
from percorrect.core.figures import plain
from percorrect.core.notices import Code, Notice
from percorrect.core.reasons import Why, has_reason
from percorrect.interpret.readings import Answer, Entry, Option, Reading, Topic
from percorrect.report import verdict
from percorrect.report.report import Report

_MOST_SHOWN, _MOST_FOLLOWED, _MOST_ROWS_FOLLOWED = 12, 8, 50_000
# The options that go with a notice.
HINTS = {
    Code.NO_PRICES: "--price NAME=IN,OUT",
    Code.TIER_NOT_LISTED: "--price NAME=IN,OUT",
    Code.SEARCHES_NOT_LISTED: "--price NAME=IN,OUT",
    Code.LONG_REQUESTS: "--requests short|long",
    Code.PERHAPS_SAME: "--same 'A=B'",
    Code.COSTLESS: "--tokens IN,OUT or --free NAME",
    Code.NO_UNCERTAINTY: "--tasks N",
    Code.SOME_UNCERTAINTY: "--tasks N",
    Code.MIXED_VERSIONS: "--where COLUMN=VALUE",
    Code.TABLES_TOGETHER: "--mix FILE=PERCENT",
    Code.NO_TASK_IDS: "--column task=HEADER",
    Code.CHAIN_CHECK: "--check-cost X, --miss-rate PERCENT",
    Code.UNKNOWN_VENDORS: "--vendor-of NAME=VENDOR",
}
# The way out of a question that has no options of its own.
_GENERAL = {Topic.NAME: "--column name=HEADER", Topic.RATE: "--column rate=HEADER with --rate-out-of N"}


class Unanswered(InputError):
    """There is no ranking until these are answered, a line each."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__(" ".join(lines))
        self.lines = lines


def check(report: Report) -> None:
    """Refuse a ranking that rests on an open question, or that has nothing in it."""
    lines = [_line(report, question) + "".join(_follow_ups(report, question)) for question in report.questions]
    if report.ranking.leader is None and (not lines or _needs_prices(report)):
        lines.append(f"Nothing can be ranked. {verdict.why_nothing_ranks(report)}{_way_out(report)}")
    if lines:
        raise Unanswered(lines)


def _needs_prices(report: Report) -> bool:
    """Whether the best guesses would still leave nothing to rank, for want of prices."""
    usual = report.field.reasons[verdict.usually_unranked(report)]
    return all(question.taken for question in report.questions) and bool(has_reason(usual, Why.NO_PRICE).any())


def hint(report: Report, notice: Notice) -> str:
    """The options that would change what a notice says, or ""."""
    reading = next((own for own in report.analysis.readings if own.notice is notice), None)
    other = next((own for own in reading.options if own is not reading.taken), None) if reading else None
    return HINTS.get(notice.code) or (
        as_typed(other) if other else _as_form(reading.entry) if reading and reading.entry else ""
    )


def as_typed(option: Option) -> str:
    """The words that choose an option."""
    value, about = option.value, option.about
    match option.kind:
        case Answer.COLUMN:
            words = ["--column", f"{about}={value}"]
        case Answer.PARTS | Answer.TOKEN_PRICES | Answer.APART | Answer.AS_WRITTEN:
            words = [
                word for role, header in zip(about, value, strict=True) for word in ("--column", f"{role}={header}")
            ]
        case Answer.TABLE:
            return f"--table {about} ({figures.shorten(value, 40)})"
        case Answer.GROUP:
            words = ["--where", f"benchmark={value}"]
        case Answer.KEEP:
            words = ["--where", f"{about}={value}"]
        case Answer.ALL_ROWS:
            return ""
        case Answer.POOL:
            words = [word for header in value for word in ("--pool", header)]
        case Answer.TOKENS:
            words = ["--tokens", ",".join(map(plain, value if value.cached else value[:2]))]
        case Answer.EXCHANGE:
            words = ["--exchange", f"{about[0]}={plain(value)}"]
        case Answer.LEAVE_OUT:
            words = ["--exchange", f"{value}=none"]
        case Answer.DECIMAL:
            words = ["--decimal", "point" if value == "." else "comma"]
        case Answer.PASS_MARK:
            words = ["--pass-mark", plain(100 * value)]
        case Answer.COMMON_TASKS:
            words = ["--common-tasks" if value else "--no-common-tasks"]
        case Answer.REPRICE:
            words = ["--reprice" if value else "--no-reprice"]
        case _:
            flags = {Answer.UNIT: "--cost-is", Answer.OUT_OF: "--rate-out-of"}
            words = [
                flags.get(option.kind) or f"--{option.kind.replace('_', '-')}",
                plain(value) if isinstance(value, float) else value,
            ]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """For a shell, with a role left outside the quotes, where it is easier to see."""
    key, sign, value = word.partition("=")
    return f"{key}={shlex.quote(value)}" if sign and shlex.quote(key) == key else shlex.quote(word)


def _as_form(entry: Entry) -> str:
    if entry.kind is Answer.EXCHANGE:
        return f"--exchange {entry.about[0]}=RATE"
    return "--tasks N" if entry.kind is Answer.TASKS else "--rate-out-of N"


def _line(report: Report, question: Reading) -> str:
    assert question.notice
    forms = [_as_form(question.entry)] if question.entry else []
    options = list(filter(None, map(as_typed, question.options)))
    if question.topic is Topic.CURRENCY:
        options, forms = options[:3], ["--currency CODE"]
    if question.topic is Topic.TOKENS:
        options, forms = ["--tokens IN,OUT[,CACHED]", *(as_typed(own) for own in question.others)], []
    guess = f" Best guess: {options.pop(0)}." if question.taken and question.topic is not Topic.TOKENS else ""
    ways = options[:_MOST_SHOWN] + forms if guess else forms + options[:_MOST_SHOWN]
    more = f", among {len(options) - _MOST_SHOWN} more" if len(options) > _MOST_SHOWN else ""
    ways = ways or ([] if guess else [_GENERAL.get(question.topic, "")])
    return f"{report.say(question.notice)}{guess}" + (
        f" {'Or use' if guess else 'Use'} {' or '.join(ways)}{more}." if any(ways) else ""
    )


def _follow_ups(report: Report, question: Reading) -> Iterator[str]:
    """What another answer than the guess would leave open, so that one round of answers settles everything."""
    if report.document.row_count > _MOST_ROWS_FOLLOWED or question.topic in (Topic.CURRENCY, Topic.SCALE):
        return
    seen = {_flags(_line(report, own)) for own in report.questions}
    asked = {
        (own.topic, own.source) for own in report.questions if question.topic is not Topic.TABLE or own is question
    }
    for option in [own for own in question.options if own is not question.taken][:_MOST_FOLLOWED]:
        try:
            then = Report(option.change(report.document), report.analysis)
        except InputError:
            continue
        for own in (own for own in then.questions if (own.topic, own.source) not in asked):
            if _flags(line := _line(then, own)) not in seen:
                seen.add(_flags(line))
                yield f" With {as_typed(option)}, also: {line}"


def _flags(line: str) -> frozenset[str]:
    return frozenset(re.findall(r"--column \w+|--[a-z-]+", line))


def _way_out(report: Report) -> str:
    reasons = report.field.reasons[verdict.usually_unranked(report)]
    ways = {
        "--price NAME=IN,OUT": (Why.NO_PRICE,),
        "--tokens IN,OUT or --free NAME": (Why.NO_COST, Why.WORDS_FOR_COST),
        "--min-rate PERCENT with a lower figure": (Why.BELOW_MINIMUM,),
        "--vendor NAME or --vendor-of NAME=VENDOR": (Why.VENDOR_NOT_APPROVED, Why.VENDOR_UNKNOWN),
        "--rate-out-of N or --column ROLE=HEADER": (Why.BAD_CELL, Why.NO_RATE),
    }
    return "".join([f" Use {way}." for way, whys in ways.items() if has_reason(reasons, *whys).any()][:1])
