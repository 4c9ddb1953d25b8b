"""What a person reads before deciding."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from wevibe_shell.gate.candidate import Candidate
from wevibe_shell.gate.evidence import Evidence
from wevibe_shell.gate.facts import facts_about

MAX_WIDTH = 110
LABELS = ("Error:", "In:", "Fix:", "Still red after:", "Task:", "Outcome:", "Approach:")
DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", " ": ""}


def render_card(candidate: Candidate, evidence: Evidence, title: str, width: int) -> RenderableType:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    for label, value in facts_about(candidate, evidence):
        facts.add_row(Text(f"  {label}"), Text(value, style="bold red" if label == "Warning" else ""))
    return Group(render_text(candidate.text, title, width), facts)


def render_text(text: str, title: str, width: int) -> Panel:
    """Every line is boxed, so that no memory can pass for wv's own words."""
    body = Text("\n", overflow="fold", tab_size=4).join(_styled_lines(text))
    return Panel(body, title=Text(title, style="bold"), title_align="left", width=min(width, MAX_WIDTH))


def _styled_lines(text: str) -> Iterator[Text]:
    in_diff = False
    for line in text.split("\n"):
        if line.startswith(("--- ", "```diff")):
            in_diff = True
            yield Text(line, style="bold")
        elif in_diff and line[:1] in DIFF_STYLES:
            yield Text(line, style=DIFF_STYLES[line[0]])
        else:
            in_diff = False
            label = next((label for label in LABELS if line.startswith(label)), "")
            yield Text.assemble((label, "bold"), line[len(label) :])
