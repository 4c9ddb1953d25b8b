"""`wv stats`"""

from argparse import ArgumentParser, Namespace

from wevibe_shell.cli.common import Context, add_json, print_json, print_table
from wevibe_shell.cli.fitting import short_gist
from wevibe_shell.gate.candidate import CHOICES
from wevibe_shell.gate.evidence import Evidence, evidence_of
from wevibe_shell.project.session import person_present
from wevibe_shell.store.counters import totals
from wevibe_shell.store.notes import flakiest
from wevibe_shell.store.serves import most_helpful
from wevibe_shell.text import count_of

TOP = 5
GIST_WIDTH = 48
FUNNEL = {
    "runs": "Runs",
    "reds": "Red",
    "hints": "Hints shown",
    "repeats": "Red again after a change",
    "recalls": "Recalled something",
    "offered": "Memories offered",
    "accept": "Accepted",
    "trust": "Trusted",
    "handed_over": "Handed over unasked",
    "worked": "Worked",
}


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    context = Context()
    counted = totals(context.db)

    def counts(*names: str) -> dict[str, int]:
        return {name: counted.get(name, 0) for name in names}

    helpful = {id: evidence_of(context.db, id) for id in most_helpful(context.db, TOP)}
    flaky = flakiest(context.db, TOP)
    if arguments.json:
        return print_json(
            {
                **counts("runs", "reds", "repeats", "recalls", "offered", "kept", "hints", "handed_over"),
                "memories": context.store.count(),
                "decisions": counts(*CHOICES),
                "outcomes": counts(*Evidence._fields),
                "helped_most": [{"id": id, **evidence._asdict()} for id, evidence in helpful.items()],
                "flakiest": [test._asdict() for test in flaky],
            }
        )
    for name, total in counts(*FUNNEL).items():
        print(f"{FUNNEL[name]:<24}{total:>8,}")
    found = count_of(counted.get("kept", 0), "fix", "fixes")
    print(f"\nMemories   {context.store.count():,} stored; {found} found")
    for label, names in (("Decisions", CHOICES), ("Outcomes", Evidence._fields)):
        print(f"{label:<10} " + ", ".join(f"{name} {total:,}" for name, total in counts(*names).items()))
    if helpful:
        print()
        rows = [(id, it.worked, it.didnt_work, _gist(context, id)) for id, it in helpful.items()]
        print_table(("HELPED MOST", "WORKED", "DIDN'T", ""), rows)
    if flaky:
        print()
        print_table(("FLAKY", "PROJECT", "TEST"), [(f"{test.times}×", test.project, test.test) for test in flaky])
    return None


def _gist(context: Context, id: str) -> str:
    memory = context.store.get(id)
    return short_gist(memory, GIST_WIDTH) if memory and person_present() else ""
