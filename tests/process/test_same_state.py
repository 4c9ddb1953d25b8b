"""The command's status, its input and all that it inherits are as they would be without wv."""

import os
from subprocess import PIPE

from tests.process.harness import BINARY, Run, Seen, same_when_wrapped, sh, step
from tests.process.terminal import Terminal


@same_when_wrapped
def test_exit_codes(run: Run) -> Seen:
    """The exit code is the command's."""
    seen: Seen = {f"exit {n}": run.piped(run.sh(f"exit {n}")) for n in (0, 1, 2, 130, 255)}
    return {**seen, "terminal": Terminal(run, run.sh("echo failed; exit 3")).finish()}


@same_when_wrapped
def test_death_by_signal(run: Run) -> Seen:
    """Death by a signal is reported as that signal, not as exit code 128+N."""
    names = ("TERM", "KILL", "INT", "SEGV")
    seen: Seen = {name: run.piped(run.sh(f"echo last; kill -{name} $$")) for name in names}
    return {**seen, "terminal": Terminal(run, run.sh("echo last; kill -ABRT $$")).finish()}


@same_when_wrapped
def test_cannot_run(run: Run) -> Seen:
    """127 and 126 come with a short message; a script without #! runs, as in a shell."""
    for name, mode in (("not-executable", 0o644), ("no-shebang", 0o755)):
        (run.dir / name).write_text("echo ran\n")
        (run.dir / name).chmod(mode)
    targets = {name: str(run.dir / name) for name in ("not-executable", "no-shebang", ".")}
    seen: Seen = {}
    for name, target in {"missing": "no-such-command-here", **targets}.items():
        process = run.start(sh('"$@"', *run.cmd(target)))
        step("the command to end")
        out, err = process.communicate()
        message = "traceback" if b"Traceback" in err else bool(err)
        seen[name] = {"status": process.returncode, "stdout": out, "message": message}
    return seen


# What the command inherits


@same_when_wrapped
def test_arguments(run: Run) -> Seen:
    """Arguments arrive untouched, including those that look like the wrapper's."""
    odd = ["", "a b", "*", "$HOME", "'\"\\", "a\nb", "é", os.fsdecode(b"\xff\xfe"), ""]
    flags = ["--help", "-h", "--version", "--", "-v"]
    return run.piped(run.cmd("printf", "[%s]", *flags, *odd))


@same_when_wrapped
def test_environment(run: Run) -> Seen:
    """No variable is added, lost or changed, even in the C locale that Python coerces."""
    base = {name: value for name, value in run.env.items() if name != "LANG"}
    base |= {"EMPTY": "", "RAW": os.fsdecode(b"\xff=\xfe")}
    seen: Seen = {}
    for name, extra in (("LANG", "C.UTF-8"), ("LC_CTYPE", "C"), ("NO_LOCALE", "1")):
        out = run.finish(run.start(run.cmd("env"), env={**base, name: extra}))["stdout"]
        assert isinstance(out, bytes)
        pairs = (os.fsdecode(line).partition("=") for line in out.split(b"\n"))
        seen[f"with {name}"] = {k: v for k, _, v in pairs if k not in ("", "_", "SHLVL")}
    return seen


@same_when_wrapped
def test_process_state(run: Run) -> Seen:
    """The umask, limits, niceness and working directory are the caller's."""
    caller = 'umask 027; ulimit -Sn 200; mkdir -p sub; cd sub; exec "$@"'
    return run.piped(sh(caller, *run.sh("umask; ulimit -Sn; ps -o nice= -p $$; pwd")))


@same_when_wrapped
def test_signal_state(run: Run) -> Seen:
    """Python's ignored SIGPIPE and SIGXFSZ do not leak; nohup's ignored SIGHUP stays."""
    survives = "kill -{} $$; echo survived"
    seen: Seen = {name: run.piped(run.sh(survives.format(name))) for name in ("PIPE", "XFSZ")}
    nohup = sh('trap "" HUP; exec "$@"', *run.sh(survives.format("HUP")))
    blocked = run.py("print(sorted(signal.pthread_sigmask(signal.SIG_BLOCK, [])))")
    return {**seen, "nohup": run.piped(nohup), "blocked": run.piped(blocked)}


@same_when_wrapped
def test_extra_fds(run: Run) -> Seen:
    """Inherited descriptors, such as make's jobserver, stay open, and no others leak in."""
    probe = """
        reader, writer = map(int, sys.argv[1:])
        print([fd for fd in range(3, 256)
               if fd not in (reader, writer) and os.path.exists(f"/dev/fd/{fd}")])
        put(os.read(reader, 1) + b"returned", writer)
    """
    reader, writer = run.pipe()
    writer.write(b"+")
    fds = (reader.fileno(), writer.fileno())
    seen = run.finish(run.start(run.py(probe, *map(str, fds)), fds=fds))
    writer.close()
    return {"token": reader.read(100), **seen}


@same_when_wrapped
def test_isatty(run: Run) -> Seen:
    """Each of fds 0, 1 and 2 is a terminal, and leads there, exactly when the caller's does."""
    probe = """
        mark("on " + sys.argv[1], [os.isatty(fd) for fd in range(3)])
        put("out\\n"); put("err\\n", 2)
    """
    seen: Seen = {}
    for on in ("012", "12", "02", "01", "0", "1", "2", "none"):
        terminal = Terminal(run, run.py(probe, on), on)
        result = {**terminal.finish(), **run.finish(terminal.process)}
        seen[f"terminal on {on}"] = {"isatty": run.wait(f"on {on}"), **result}
    return seen


# Standard input


@same_when_wrapped
def test_stdin_sources(run: Run) -> Seen:
    """Input comes unchanged from a pipe or a file, and closed stays closed."""
    source = run.dir / "input"
    source.write_bytes(BINARY)
    is_open = run.py("print(os.path.exists('/dev/fd/0'))")
    piped_in = sh('cat "$1" | (shift; "$@")', str(source), *run.cmd("cksum"))
    with open(source, "rb") as file:
        return {
            "pipe": run.piped(run.cmd("cat"), BINARY),
            "file": run.finish(run.start(run.cmd("cksum"), (file, PIPE, PIPE))),
            "empty": run.piped(run.cmd("cat")),
            "closed": run.piped(sh('exec "$@" <&-', *is_open)),
            "pipe, on a terminal": Terminal(run, piped_in).finish(),
        }


@same_when_wrapped
def test_stdin_unread(run: Run) -> Seen:
    """Input that the command leaves unread stays for the caller, and is not waited for."""
    loop = 'while read -r line; do "$@"; echo "$line"; done'
    argv = run.cmd("sleep", "0.05")
    never_ends, _ = run.pipe()
    return {
        "loop": run.piped(sh(loop, *argv), b"a\nb\nc\n"),
        "loop on a terminal": Terminal(run, sh(f"printf 'a\\nb\\n' | {loop}", *argv)).finish(),
        "open pipe": run.finish(run.start(argv, (never_ends, PIPE, PIPE))),
    }
