"""What the person sees in the real Claude Code, Codex CLI and Gemini CLI, under tmux."""

import re
from contextlib import contextmanager

from tests import story
from tests.hosts.hooks import wait_until
from tests.hosts.rigs.scene import installed, remember, review, session_of
from tests.hosts.rigs.script import Say, Shell
from tests.hosts.tmux import Tmux
from tests.world import PROMPT, WV
from wevibe_shell.gate.candidate import CHOICES, REPORT_REASONS

TOLD = "awaits you"
UNTRUSTED = "not all of wv's hooks are trusted"
LINES = [f'    step{number}: quokka = "ledger" *export* 日本語' + " wide" * number for number in range(24)]
LONG = "\n".join(["Quokka ledger export, in order:", *LINES])
LESSONS = {
    "deny": "Narwhal cache warming needs a lock.",
    "block": "Ocelot image resizing needs more memory.",
    "report": "Pelican queue draining needs sudo.",
    "escape": "Walrus schema migration needs a backup.",
    "elsewhere": "Ibex token refresh needs a clock.",
}


@contextmanager
def on_screen(host, steps, *options):
    host.model.steps.extend(steps)
    env = {**host.project.world.env, **host.env}
    with Tmux([*host.argv, *options], host.project.root, env, columns=80, rows=24) as screen:
        yield screen
        host.model.require_played()


def stuck(project):
    return [Shell("pytest"), lambda: story.fiddle(project), Shell("pytest")]


def offer(project, text):
    """Steps after which this lesson waits."""
    words = text.split()[:3]
    return [lambda: project.green("search", " ".join(words), env={"WV_SESSION_ID": session_of(project)}), Shell("true")]


class ClaudeDialog:
    def __init__(self, screen):
        self.screen = screen

    def read(self, text):
        """Go down to the choices, and return each screen on the way."""
        seen = [self.screen.expect(text)]
        while "❯ Choice" not in seen[-1]:
            seen.append(self._go_down())
        return seen

    def choose(self, place):
        self.screen.press_for("Right", "◯")
        self.screen.press(*["Down"] * place, "Space")
        self.screen.expect("◯", gone=True)
        while "❯ Accept" not in self.screen.screen:
            self._go_down()
        self.screen.press_to_leave("Enter", "❯ Accept")

    give_reason = choose

    def _go_down(self):
        before = self._form(self.screen.screen)
        return self._form(self.screen.press_until("Down", lambda screen: self._form(screen) not in ("", before)))

    def _form(self, screen):
        """What is above it blinks."""
        return screen.partition("requests your input")[2]


class CodexDialog:
    def __init__(self, screen):
        self.screen = screen

    def read(self, text):
        seen = [self.screen.expect("Read its text")]
        while "End of the text" not in seen[-1]:
            self.screen.press_to_leave("Enter", re.search(r"Read its text|Page \d+ of", seen[-1])[0])
            seen.append(wait_until(lambda: re.search("Next page|4. Report", now := self.screen.screen) and now))
        assert text in "".join(seen)
        return seen

    def choose(self, place):
        self._go_to(place)
        self.screen.press_to_leave("Enter", "End of the text")

    def give_reason(self, place):
        self._go_to(place)
        self.screen.press_for("Enter", "A note")
        self.screen.press_to_leave("Enter", "A note")

    def _go_to(self, place):
        for number in range(2, place + 2):
            self.screen.press_for("Down", f"› {number}.")


def script(project):
    steps = stuck(project)
    for text in (LONG, *LESSONS.values()):
        steps += offer(project, text)
    return [*steps, Shell("true"), Say("Finished here.")]


def give_each_answer(dialog, project):
    def answer(text, choice):
        seen = dialog.read(text)
        dialog.choose(CHOICES.index(choice))
        return "".join(seen)

    assert "ANOTHER PROJECT (billing)" in answer("offset-naive", "accept")
    seen = answer("Quokka", "accept")
    assert all(line[:40] in seen for line in LINES) and "…" not in "".join(re.findall("[│┆].*", seen))
    answer("Narwhal", "deny")
    answer("Ocelot", "block")
    answer("Pelican", "report")
    dialog.screen.expect("Why?")
    dialog.give_reason(REPORT_REASONS.index("security_risk"))
    dialog.screen.expect("Walrus")
    dialog.screen.press_to_leave("Escape", "Walrus")
    dialog.screen.expect("Ibex")
    terminal = project.terminal("review", "--watch").expect("Walrus").expect(PROMPT).type("\x1b")
    terminal.expect("Ibex").answer("accept").expect("accepted").child.terminate(force=True)


def check_outcome(host, screen):
    project, model = host.project, host.model
    screen.resize(120, 100)
    assert screen.expect("Finished here.").count(TOLD) == 1
    assert model.counts(story.FIX) == [0] * 2 + [1] * 8 and model.counts(LONG) == [0] * 3 + [1] * 7
    assert model.counts(LESSONS["elsewhere"])[-3:] == [0, 1, 1]

    screen.type(f"!{WV} review")  # The host would send its output to the model.
    screen.expect("/wv review")
    screen.press_for("Enter", "needs a person")

    unaccepted = [LESSONS[name] for name in ("deny", "block", "report", "escape")]
    assert not any(map(model.ever_saw, [*unaccepted, TOLD, "wv_listen", "mcp__wv", "mcp__plugin_wv"]))
    stored = b"".join(path.read_bytes() for path in (host.home / f".{host.name}").rglob("*") if path.is_file())
    assert story.FIX.encode() in stored and not any(text.encode() in stored for text in unaccepted)
    decisions = project.world.sql("SELECT choice, reason FROM decisions")
    assert [choice for choice, _ in decisions] == ["accept", "accept", "deny", "block", "report", "accept"]
    assert decisions[4][1] == "security_risk" and project.pending() == 1


def project_with_lessons(world):
    story.learn(world)
    project = story.broken(world, "shipping")
    remember(project, LONG, *LESSONS.values())
    return project


def test_the_dialog_in_claude_code(world):
    project = project_with_lessons(world)
    with installed("claude", project) as host, on_screen(host, script(project), "--", "Go.") as screen:
        dialog = ClaudeDialog(screen)
        give_each_answer(dialog, project)
        check_outcome(host, screen)

        # Its fields can be typed in, but what would be injected is the text as it was.
        screen.expect("That is all.")
        remember(project, "Yak log rotation needs a cron job.")
        project.green("search", "yak log rotation", env={"WV_SESSION_ID": session_of(project)})
        screen.type("Go on.")
        screen.expect("Go on.")
        screen.press_for("Enter", "Yak")
        screen.type(" Not so.")
        dialog.read("Not so.")
        dialog.choose(CHOICES.index("accept"))
        screen.expect("not accepted")
        assert project.pending() == 2


def test_the_dialog_in_codex_once_the_person_trusts_the_hooks(world):
    project = project_with_lessons(world)
    with installed("codex", project) as host, on_screen(host, script(project), "Go.") as screen:
        assert UNTRUSTED in project.wv("doctor").stdout
        screen.expect("Trust all")
        screen.press_for("Down", "› 2. Trust all")
        screen.press_to_leave("Enter", "Trust all")
        give_each_answer(CodexDialog(screen), project)
        wait_until(lambda: not host.model.steps)
        screen.expect("Finished here.")
        screen.press_to_leave("Escape", "Server: wv")  # Codex leaves a withdrawn dialog open.
        check_outcome(host, screen)
        assert UNTRUSTED not in project.wv("doctor").stdout


def test_gemini_tells_the_person_and_takes_what_they_accept_later(world):
    story.learn(world)
    with installed("gemini", story.broken(world, "shipping")) as host:
        project = host.project
        steps = [*stuck(project), lambda: review(project, {"": "accept"}), Shell("true"), Say("Finished here.")]
        with on_screen(host, steps, "-i", "Fix the failing test.") as screen:
            screen.resize(120, 200)
            shown = screen.expect("Finished here.")
            assert shown.count(TOLD) == 1
    assert host.model.counts(story.FIX) == [0, 0, 0, 1] and not host.model.ever_saw(TOLD)
