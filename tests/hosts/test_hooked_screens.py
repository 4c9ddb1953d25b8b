"""What the person sees in the real Claude Code, Codex CLI and Gemini CLI, under tmux."""

import re
from contextlib import contextmanager, suppress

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


def press_until(screen, key, text, appears=False):
    """Until the text goes, or appears. Hosts drop keys while a screen opens, and an Enter that may be a paste's."""
    for _ in range(30):
        screen.press(key)
        with suppress(AssertionError):
            return wait_until(lambda: (text in screen.screen) == appears, seconds=2)
    raise AssertionError(screen.screen)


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
        self.screen.press("Right")
        self.screen.expect("◯")
        self.screen.press(*["Down"] * place, "Space")
        self.screen.expect("◯", gone=True)
        while "❯ Accept" not in self.screen.screen:
            self._go_down()
        press_until(self.screen, "Enter", "❯ Accept")

    give_reason = choose

    def _go_down(self):
        before = self._form()
        self.screen.press("Down")
        return wait_until(lambda: (now := self._form()) != before and now)

    def _form(self):
        """What is above it blinks."""
        return self.screen.screen.partition("requests your input")[2]


class CodexDialog:
    def __init__(self, screen):
        self.screen = screen

    def read(self, text):
        seen = [self.screen.expect("Read its text")]
        while "End of the text" not in seen[-1]:
            self.screen.press("Enter")
            seen.append(self.screen.expect("│") if len(seen) == 1 else self._after(f"Page {len(seen) - 1} of"))
        assert text in "".join(seen)
        return seen

    def _after(self, page):
        return wait_until(lambda: page not in (now := self.screen.screen) and "Server: wv" in now and now)

    def choose(self, place):
        self.screen.press(*["Down"] * place, "Enter")

    def give_reason(self, place):
        self.choose(place)
        self.screen.expect("A note")
        self.screen.press("Enter")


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
    dialog.screen.press("Escape")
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
    press_until(screen, "Enter", "needs a person", appears=True)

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
        press_until(screen, "Enter", "Yak", appears=True)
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
        press_until(screen, "Down", "› 2. Trust all", appears=True)
        press_until(screen, "Enter", "Trust all")
        give_each_answer(CodexDialog(screen), project)
        wait_until(lambda: not host.model.steps)
        screen.expect("Finished here.")
        screen.press("Escape")  # Codex leaves a withdrawn dialog open.
        screen.expect("Server: wv", gone=True)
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
