"""The two projects that most tests need: one where a fix is found, and one that is stuck on the same error."""

ERROR = "can't subtract offset-naive and offset-aware datetimes"
BROKEN = "datetime.now()"
FIX = "datetime.now(timezone.utc)"


def sources(module):
    return {
        f"{module}.py": f"""\
            from datetime import datetime, timezone


            def age(born):
                return ({BROKEN} - born).days
            """,
        f"test_{module}.py": f"""\
            from datetime import datetime, timezone

            from {module} import age


            def test_{module}_age():
                assert age(datetime(2020, 1, 1, tzinfo=timezone.utc)) > 0
            """,
    }


def fix(project):
    project.replace(f"{project.root.name}.py", BROKEN, FIX)


def fiddle(project):
    """An edit that does not help."""
    project.append(f"{project.root.name}.py", "# maybe this\n")


def broken(world, name, **options):
    return world.project(name, sources(name), **options)


def learn(world, name="billing", **options):
    """A project in which the fix was found and remembered."""
    project = broken(world, name, **options)
    project.red("pytest")
    fix(project)
    project.green("pytest")
    return project


def stuck(world, name="shipping", env=None, **options):
    """A project whose next red recalls."""
    project = broken(world, name, **options)
    project.red("pytest", env=env)
    fiddle(project)
    return project


def queued(world, env=None):
    """A stuck project with the fix waiting in the queue."""
    learn(world)
    project = stuck(world, env=env)
    project.red("pytest", env=env)
    assert project.pending() == 1
    return project
