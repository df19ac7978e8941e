"""A table with a group of columns for each benchmark."""

from percorrect.core.roles import SCORE_ROLES, TOKEN_ROLES, Role
from percorrect.interpret.columns.survey import Survey
from percorrect.interpret.values import headers

# The group of the columns that name no benchmark.
OVERALL = "overall"
_SPEND_ROLES = (Role.COST, *TOKEN_ROLES)


def keep_one(survey: Survey, wanted: str | None) -> None:
    """Set the other benchmarks' columns aside, so that a rate is never paired with another benchmark's cost."""
    subjects = {c: headers.subject(title) or OVERALL for c, title in survey.titles.items() if survey.figures(c)}

    def having(*roles: Role) -> list[str]:
        fits = (c for c in subjects if any(headers.rank(role, survey.titles[c]) is not None for role in roles))
        return list(dict.fromkeys(subjects[column] for column in fits))

    bare = [name for column, name in subjects.items() if name == headers.words(survey.titles[column]).strip(" %")]
    scored, costed = {*having(Role.RATE, Role.CORRECT), *bare}, having(*_SPEND_ROLES)
    survey.groups = [name for name in costed if name in scored]
    if survey.groups in ([], [OVERALL]):
        # One cost for all of them, or none. A benchmark can still be picked by name.
        survey.groups = []
        picked = [c for c in survey.free if wanted and subjects.get(c) == headers.subject(wanted)]
        if picked and not survey.chosen & SCORE_ROLES:
            survey.take(Role.RATE, sorted(picked, key=lambda c: headers.rank(Role.RATE, survey.titles[c]) is None)[:1])
            survey.chosen.add(Role.RATE)
        return
    by_column = [subjects.get(column, "") for column in survey.holding(*SCORE_ROLES, Role.COST)]
    if by_column and by_column[0] not in survey.groups:
        return
    picks = [*by_column, headers.subject(wanted or "") or (wanted and OVERALL), OVERALL]
    survey.group = next((name for name in picks if name and name in survey.groups), survey.groups[0])
    own = [column for column in survey.free if subjects.get(column) == survey.group]
    measures = [column for column in survey.free if subjects.get(column) in scored | set(costed)]
    survey.other_rates = [c for c in survey.named(Role.RATE) if c in subjects and subjects[c] not in survey.groups]
    is_alone = len(survey.groups) == 1 and not survey.other_rates
    survey.group_is_picked = is_alone or any(name in survey.groups for name in picks)
    # A count of tasks that names no benchmark holds for all of them.
    shared = survey.named(Role.TASKS, hints=False)
    survey.free = [column for column in survey.free if column in own or column not in measures or column in shared]
    if survey.group != OVERALL:
        survey.titles = {**survey.titles, **{c: _measure(survey.titles[c], survey.group) for c in own}}


def _measure(header: str, benchmark: str) -> str:
    """What a header says besides its benchmark. The benchmark's name alone heads its score."""
    rest = " ".join(word for word in headers.words(header).split() if word not in benchmark.split())
    return rest if rest.strip("% ") else "accuracy"
