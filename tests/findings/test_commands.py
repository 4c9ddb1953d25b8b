"""`wv findings`, through the installed program."""

from tests.findings.helpers import TESTS, TOKEN, WITHOUT_DISCOUNT, configure


def test_check_list_and_resolve_need_no_settings(world):
    project = world.project("shop", {"test_shop.py": TESTS})
    assert "Nothing has been reviewed" in project.green("findings", "list").stdout
    project.write({"test_shop.py": WITHOUT_DISCOUNT, "app/keys.py": f'TOKEN = "{TOKEN}"\n'})
    report = project.json("findings", "check", cwd="app")
    secret, deleted = report["findings"]
    assert report["health"] == "complete" and TOKEN not in str(report)
    assert (secret["rule"], secret["path"], secret["line"]) == ("credential-added", "app/keys.py", 1)
    assert "test_discount" in deleted["verification"]

    resolve = ("findings", "resolve", "--status", "accepted", "--reason")
    assert "no finding has the id" in project.red(*resolve, "why", "f" * 24).stderr
    assert "--reason" in project.red(*resolve, " ", secret["id"]).stderr
    project.green(*resolve, f"{TOKEN} is revoked", secret["id"][:8])
    assert TOKEN not in (project.root / ".jev-gate/dispositions.jsonl").read_text()
    assert project.json("findings", "check")["findings"] == [deleted]
    project.write({"test_shop.py": TESTS})
    listed = project.green("findings", "list").stdout
    assert "has moved since" in listed and "(accepted)" in listed and "1 open finding" in listed


def test_watch_reports_each_change(world):
    project = world.project("shop", {"test_shop.py": TESTS})
    assert "findings are off" in project.red("findings", "watch").stderr
    configure(world, enabled=True, interval_ms=1000)
    watch = project.terminal("findings", "watch").expect("Review complete: 0 open findings.")
    project.write({"test_shop.py": WITHOUT_DISCOUNT})
    watch.expect('test-deleted at "test_shop.py":5')
    project.write({"test_shop.py": "def test_half(:\n"})
    watch.expect("Review incomplete (partial)").type("\x03").finish()
    assert watch.status == 130


def test_the_doctor_has_a_line_on_findings(world, project):
    for settings, said in (
        ({"enabled": True}, "on, with the built-in reviewer; ledger only"),
        ({"cli": "no-such-reviewer"}, "no-such-reviewer, which cannot be run"),
        ({"timeout_ms": 5}, "findings.timeout_ms must be from 1000 to 600000"),
    ):
        configure(world, **settings)
        assert said in project.wv("doctor").stdout


def test_fail_sets_the_exit_status(world):
    project = world.project("shop", {"test_shop.py": TESTS})
    project.write({"test_shop.py": WITHOUT_DISCOUNT})
    project.commit()
    failed = project.wv("findings", "check", "--fail")
    assert failed.returncode == 1 and "test-deleted" in failed.stdout
    project.green("findings", "check", "--fail", "--base", "HEAD")
    assert project.wv("findings", "check", "--fail", "--base", "gone").returncode == 3
    assert "--base must name" in project.red("findings", "check", "--base", "").stderr
    (finding,) = project.json("findings", "check")["findings"]
    project.green("findings", "resolve", finding["id"], "--status", "accepted", "--reason", "Coupons were dropped")
    project.green("findings", "check", "--fail")


def test_a_trailer_tells_ci_what_was_accepted(world):
    project = world.project("shop", {"test_shop.py": TESTS})
    project.write({"test_shop.py": WITHOUT_DISCOUNT})
    (finding,) = project.json("findings", "check")["findings"]
    said = project.green("findings", "resolve", finding["id"], "--status", "accepted", "--reason", "No coupons").stdout
    project.git("commit", "-qam", f"Drop coupons\n\n{said.splitlines()[-1]}")
    project.git("clone", "-q", ".", "clone")
    in_ci = {"cwd": "clone", "env": {"CI": "true"}}
    assert project.wv("findings", "check", "--fail", **in_ci).returncode == 1
    assert "(accepted)" in project.green("findings", "check", "--fail", "--trailers", **in_ci).stdout
    project.write({"clone/a.py": "import os  # noqa\n"})
    assert project.wv("findings", "check", "--fail", "--trailers", **in_ci).returncode == 1


def test_a_commit_hook_reviews_only_what_the_commit_brings(world):
    project = world.project("shop", {"test_shop.py": TESTS, "a.py": ""})
    project.git("checkout", "-qb", "other")
    project.write({"a.py": "import os  # noqa\n"})
    project.commit()
    project.git("checkout", "-q", "-")
    project.write({".git/hooks/pre-commit": "#!/bin/sh\nexec wv findings check --fail --base HEAD\n"})
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    project.write({"scratch.py": "import re  # noqa\n"})
    project.git("merge", "-q", "--no-ff", "--no-commit", "other")
    project.git("commit", "-qm", "Merge")
    project.write({"test_shop.py": WITHOUT_DISCOUNT})
    stopped = project.run("git", "commit", "-qam", "Drop a test")
    assert stopped.returncode == 1 and "test-deleted" in stopped.stderr and "scratch.py" not in stopped.stderr
