"""Pressing Tab in the real shells."""

from pathlib import Path

import pytest

from completions.generate import scripts
from tests.install.helpers import set_up
from tests.tools import CHECKOUT, missing, need

BASH_COMPLETION = "/usr/share/bash-completion/bash_completion"
# Each gives pytest a completion, and has Ctrl-T show the line and clear it.
RC = {
    "bash": (
        ".bashrc",
        f""". {BASH_COMPLETION}
        show() {{ echo "<$READLINE_LINE>"; READLINE_LINE=; }}
        bind -x '"\\C-t": show'
        PS1='ready '
        """,
    ),
    "zsh": (
        ".zshrc",
        """autoload -Uz compinit; compinit -u -D
        _pytest() { compadd -- --maxfail; }; compdef _pytest pytest
        show() { print -r "<$BUFFER>"; BUFFER=; }; zle -N show; bindkey '^T' show
        PS1='ready '
        """,
    ),
    "fish": (
        ".config/fish/config.fish",
        """complete -c pytest -l maxfail
        bind \\ct 'echo "<"(commandline)">"; commandline ""'
        function fish_prompt; echo 'ready '; end
        """,
    ),
}
COMPLETED = {
    "wv unins": "wv uninstall",
    "wv uninstall she": "wv uninstall shell",
    "wv install shell --dry": "wv install shell --dry-run",
    "wv memory unb": "wv memory unblock",
    "wv memory list --type root": "wv memory list --type root_cause",
    "wv memory import note": "wv memory import notes.md",
    "wv search --log note": "wv search --log notes.md",
    "wv --vers": "wv --version",
    "wv whoam": "wv whoami",
    "wv -- whoam": "wv -- whoami",
    "pytest --maxf": "pytest --maxfail",
    "wv pytest --maxf": "wv pytest --maxfail",
    "wv --pty -- pytest --maxf": "wv --pty -- pytest --maxfail",
}


def test_the_scripts_are_not_stale():
    stale = [name for name, text in scripts().items() if (CHECKOUT / "completions" / name).read_text() != text]
    assert not stale, "run `python completions/generate.py`"


@pytest.mark.parametrize("shell", RC)
def test_tab_completes_wv_and_the_tools(world, shell):
    if shell == "bash" and not Path(BASH_COMPLETION).exists():
        missing("bash-completion is not installed")
    project = world.project("app", {"notes.md": ""})
    name, text = RC[shell]
    (world.home / name).parent.mkdir(parents=True, exist_ok=True)
    (world.home / name).write_text(text.rstrip(" "))
    (world.home / ".local/share/fish/generated_completions").mkdir(parents=True)  # or fish reads every manual page
    set_up(project)
    child = project.spawn(need(shell), "-i").expect("ready").child
    completed = {}
    for typed in COMPLETED:
        child.send(f"{typed}\t\x14")
        child.expect(r"<([\w .=-]+)>")
        completed[typed] = child.match[1].rstrip(" =")
    assert completed == COMPLETED
    assert not (world.state / "wv.db").exists(), "completing is no run"
