"""Each tool's options, sorted by what they do. A name that ends in `=` takes a value.

An option that is not listed counts as one that can change a result, and as taking no separate value.
"""

from typing import NamedTuple


class OptionTable(NamedTuple):
    selects: str = ""  # these choose what is run
    displays: str = ""  # these change only what is shown, how fast, or when the run stops
    behaves: str = ""  # the other options that take a value


PYTEST = OptionTable(
    selects="-k= -m= --deselect= --ignore= --ignore-glob= --lf --last-failed --sw --stepwise --sw-skip --stepwise-skip "
    "--lfnf= --last-failed-no-failures= --co --collect-only --collectonly --pyargs --doctest-modules --doctest-glob= "
    "--setup-only --setup-plan --fixtures --fixtures-per-test --testmon --picked --splits= --group= --shard-id= "
    "--num-shards=",
    displays="-q --quiet -v --verbose --verbosity= -x --exitfirst --maxfail= --tb= -r= -l --showlocals --no-showlocals "
    "-s --capture= --show-capture= --full-trace --color= --code-highlight= --no-header --no-summary --durations= "
    "--durations-min= --disable-warnings --disable-pytest-warnings --ff --failed-first --nf --new-first --junitxml= "
    "--junit-xml= --html= --cov= --cov-report= --no-cov --log-level= --log-cli-level= --log-file= --pdb --setup-show "
    "--continue-on-collection-errors --cache-clear --xfail-tb --force-short-summary --instafail --force-sugar",
    behaves="-p= -c= --config-file= -o= --override-ini= -W= --pythonwarnings= -n= --numprocesses= --dist= --rootdir= "
    "--import-mode= --confcutdir= --basetemp= --assert= --timeout= --reruns= --reruns-delay= --asyncio-mode= --ds= "
    "--cov-config= --cov-fail-under= --randomly-seed= --hypothesis-seed= --hypothesis-profile= --count=",
)
UNITTEST = OptionTable(
    selects="-k= -s= --start-directory= -p= --pattern=",
    displays="-v --verbose -q --quiet -f --failfast -b --buffer -c --catch --locals --durations=",
    behaves="-t= --top-level-directory=",
)
MYPY = OptionTable(
    selects="-p= --package= -m= --module= --exclude=",
    displays="-v --verbose --pretty --no-pretty --show-column-numbers --show-error-end --show-error-codes "
    "--hide-error-codes --show-error-context --show-absolute-path --color-output --no-color-output --no-error-summary "
    "--cache-dir= --junit-xml= -O= --output=",
    behaves="--config-file= --python-version= --python-executable= --platform= --follow-imports= "
    "--disable-error-code= --enable-error-code=",
)
RUFF = OptionTable(
    selects="--select= --extend-select= --ignore= --exclude= --extend-exclude= --per-file-ignores=",
    displays="-q --quiet -v --verbose -s --silent --output-format= --color= --statistics --show-fixes -n --no-cache "
    "-w --watch -e --exit-zero",
    behaves="--config= --target-version= --line-length=",
)
CARGO = OptionTable(
    selects="-p= --package= --workspace --all --exclude= --lib --bin= --bins --test= --tests --example= --examples "
    "--bench= --benches --all-targets --doc --manifest-path= --no-run --skip= --exact --ignored --include-ignored "
    "--list -E= --filterset= --filter-expr= --run-ignored= --partition=",
    displays="-q --quiet -v --verbose --color= --message-format= --nocapture --no-capture --show-output --format= "
    "--no-fail-fast --fail-fast --nff --max-fail= --keep-going --timings -j= --jobs= --failure-output= "
    "--success-output= --status-level= --final-status-level= --hide-progress-bar --show-progress= --no-tests=",
    behaves="-F= --features= --target= --target-dir= --profile= -P= --cargo-profile= --config= -Z= --test-threads= "
    "--retries= -D= -W= -A=",
)
COMPILER = OptionTable(
    selects="-E -M -MM -###",  # with these nothing is compiled
    displays="-v -o= -d= -fdiagnostics-color -fno-diagnostics-color -fcolor-diagnostics -fno-color-diagnostics "
    "-fmax-errors -ferror-limit -Xmaxerrs= -verbose -MD -MMD -MP -MF= -MT= -MQ=",
    behaves="-I= -L= -l= -D= -U= -x= -include= -isystem= -cp= -classpath= --class-path= -sourcepath= --release= "
    "-source= -target= -encoding= --add-modules= --module-path= --edition=",
)
# The JavaScript test runners share a dialect, since `npm test -- ARGS` does not say which of them it runs.
JAVASCRIPT = OptionTable(
    selects="-t= --testNamePattern= --test-name-pattern= --test-skip-pattern= --test-only --testPathPattern= "
    "--testPathPatterns= --testPathIgnorePatterns= --runTestsByPath --findRelatedTests -o --onlyChanged "
    "--onlyFailures --changed --changedSince= --lastCommit --selectProjects= --project= --shard= --test-shard= --dir= "
    "--exclude= --ignore= -g= --grep= -f= --fgrep= --invert --recursive --listTests --dry-run --spec= --workspace= -w= "
    "--workspaces -ws --filter= -F= --prefix= -C= --cwd= --path-ignore-patterns=",
    displays="--verbose --silent -s --color --colors --no-color --no-colors --reporter= --reporters= -R= "
    "--reporter-option= --test-reporter= --test-reporter-destination= --bail -b --no-bail --coverage --no-coverage "
    "--json --outputFile= --noStackTrace --expand --full-trace --watch --watchAll --no-watch --run --ci --test "
    "--if-present --continue --loglevel= --passWithNoTests",
    behaves="-c= --config= --env= --environment= --require= --import= --loader= --timeout= --testTimeout= "
    "--test-timeout= --maxWorkers= --pool= --root= --rootDir= --mode= --retry= --retries= --preload= "
    "-r= --ui= --extension= --file= --slow= --setupFiles= --seed= --jobs= --experimental-loader=",
)
TSC = OptionTable(
    selects="-p= --project= -b --build",
    displays="--pretty -w --watch --noEmit --verbose --listFiles --noErrorTruncation --preserveWatchOutput",
    behaves="-t= --target= -m= --module= --moduleResolution= --lib= --jsx= --types= --outDir= --rootDir=",
)
ESLINT = OptionTable(
    selects="--ext= --ignore-pattern=",
    displays="-f= --format= --color --no-color --quiet --cache -o= --output-file=",
    behaves="-c= --config= --rule= --max-warnings= --parser= --plugin= --global=",
)
GO = OptionTable(
    selects="-run= -skip= -short -list= -bench= -C= -n",
    displays="-v -json -failfast -count= -cover -coverprofile= -o= -x -fullpath",
    behaves="-tags= -timeout= -p= -parallel= -mod= -ldflags= -gcflags= -shuffle= -vet= -exec=",
)
CTEST = OptionTable(
    selects="-R= --tests-regex= -E= --exclude-regex= -L= --label-regex= -LE= -I= --rerun-failed --test-dir= -N "
    "--preset=",
    displays="-V -VV --verbose -Q --quiet --output-on-failure --stop-on-failure --progress -j= --parallel=",
    behaves="-C= --build-config= --timeout= --repeat=",
)
RSPEC = OptionTable(
    selects="-e= --example= -E= --example-matches= -t= --tag= -P= --pattern= --exclude-pattern= --only-failures -n "
    "--next-failure --dry-run --default-path=",
    displays="-f= --format= -o= --out= --color --no-color --force-color -b --backtrace --fail-fast -p --profile",
    behaves="-r= --require= -I= --order= --seed=",
)
PHPUNIT = OptionTable(
    selects="--filter= --exclude-filter= --testsuite= --group= --exclude-group= --list-tests --covers= --uses= "
    "--exclude-testsuite= --test-suffix= -c= --configuration= --no-configuration",
    displays="--colors --testdox -v --verbose --debug --stop-on-failure --stop-on-error --stop-on-defect "
    "--no-progress --log-junit=",
    behaves="--bootstrap= -d= --order-by=",
)
MAKE = OptionTable(
    selects="-C= --directory= -f= --file= -n --dry-run",
    displays="-k --keep-going -s --silent -j= --jobs= --no-print-directory",
)
TOX = OptionTable(
    selects="-e= --sessions= --session= " + PYTEST.selects, displays=PYTEST.displays, behaves=PYTEST.behaves
)
# pytest-watcher and pytest-watch hand on to pytest what they do not know.
PYTEST_WATCHER = PYTEST._replace(
    displays="--now --clear --delay= --patterns= --ignore-patterns= --notify-on-failure --nobeep --wait --poll --ext= "
    "--spool= --onpass= --onfail= " + PYTEST.displays,
    behaves="--runner= " + PYTEST.behaves,
)

# The tools, by the name of their program.
OPTION_TABLES = {
    "pytest": PYTEST,
    "unittest": UNITTEST,
    "mypy": MYPY,
    "ruff": RUFF,
    "cargo": CARGO,
    **dict.fromkeys(("gcc", "g++", "cc", "c++", "clang", "clang++", "javac", "rustc"), COMPILER),
    **dict.fromkeys(("jest", "vitest", "mocha", "node"), JAVASCRIPT),
    "tsc": TSC,
    "eslint": ESLINT,
    "go": GO,
    "ctest": CTEST,
    "rspec": RSPEC,
    "phpunit": PHPUNIT,
}
# Programs that run the project's own scripts, and so hide the tool.
SCRIPT_DIALECTS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "turbo"), JAVASCRIPT),
    "make": MAKE,
    "tox": TOX,
    "nox": TOX,
    **dict.fromkeys(("ptw", "pytest-watch", "pytest-watcher"), PYTEST_WATCHER),
}
