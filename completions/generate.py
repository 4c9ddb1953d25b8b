"""Writes wv.bash, _wv (zsh) and wv.fish from wv's own parser: python completions/generate.py"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from wevibe_shell.cli.dispatch import build_parser
from wevibe_shell.install.shims import fish_quote
from wevibe_shell.main import SUBCOMMANDS

NOTICE = "# Written by completions/generate.py; do not edit."

BASH = """\
@NOTICE@

_wv() {
    local current=${COMP_WORDS[COMP_CWORD]} at=1 place=wv offers=
    if [[ $at -lt $COMP_CWORD && ${COMP_WORDS[at]} == --pty ]]; then at=$((at + 1)); fi
    if [[ $at -lt $COMP_CWORD && ${COMP_WORDS[at]} == -- ]]; then at=$((at + 1)); fi
    while [[ $at -lt $COMP_CWORD && ${COMP_WORDS[1]} != -* ]]; do
        case "$place ${COMP_WORDS[at]}" in
            @PLACES@) place="$place ${COMP_WORDS[at]}" ;;
            *) break ;;
        esac
        at=$((at + 1))
    done
    COMPREPLY=()
    if [[ $place == wv && $COMP_CWORD -gt 1 ]]; then
        if declare -F _command_offset >/dev/null; then
            _command_offset $at
        elif [[ $at -eq $COMP_CWORD ]]; then
            COMPREPLY=($(compgen -c -- "$current"))
        fi
        return
    fi
    case "$place/${COMP_WORDS[COMP_CWORD - 1]}/$current" in
@CASES@
    esac
    COMPREPLY=($(compgen -W "$offers" -- "$current"))
    if [[ $place == wv && $current == [!-]* ]]; then COMPREPLY+=($(compgen -c -- "$current")); fi
}
complete -o default -F _wv wv
"""

ZSH = """\
#compdef wv
@NOTICE@

local place=wv
local -a wv_words
while (( CURRENT > 2 )) && [[ "$place $words[2]" == (@PLACES@) ]]; do
    place+=" $words[2]"
    shift words
    (( CURRENT-- ))
done
if [[ $place == wv ]] && (( CURRENT > 2 )); then
    local -i skipped=1
    [[ $words[2] == --pty ]] && skipped+=1
    [[ $words[skipped+1] == -- ]] && (( skipped + 1 < CURRENT )) && skipped+=1
    shift $skipped words
    (( CURRENT -= skipped ))
    _normal
    return
fi
case $place in
@CASES@
esac
"""

FISH = """\
@NOTICE@

function __wv_place
    set -l place wv
    for word in (commandline -opc)[2..-1]
        contains -- "$place $word" @PLACES@; or break
        set place "$place $word"
    end
    echo $place
end

function __wv_wraps
    test (__wv_place) = wv; and test (count (commandline -opc)) -gt 1
end

function __wv_at
    test (__wv_place) = "$argv"; and not __wv_wraps
end

function __wv_as_the_command
    set -l words (commandline -opc)[2..-1]
    test "$words[1]" = --pty; and set -e words[1]
    test "$words[1]" = --; and set -e words[1]
    set -l line (string escape -- $words) (commandline -ct)
    complete -C "$line"
end

complete -c wv -e
complete -c wv -n __wv_wraps -f -a '(__wv_as_the_command)'
complete -c wv -n '__wv_at wv; and string match -qr "^[^-]" -- (commandline -ct)' -a '(__wv_as_the_command)'
@CASES@
"""


class Option(NamedTuple):
    flag: str
    help: str
    takes_value: bool
    choices: list[str]


class Place(NamedTuple):
    """What can follow a command such as `wv memory list`. `words` are its subcommands or choices, with their help."""

    name: str
    options: list[Option]
    words: dict[str, str]


def places_of(name: str, parser: argparse.ArgumentParser) -> Iterator[Place]:
    place = Place(name, [], {})
    below: list[Place] = []
    for action in parser._actions:
        choices = list(map(str, action.choices or ()))
        if isinstance(action, argparse._SubParsersAction):
            place.words.update({child.dest: child.help or "" for child in action._choices_actions})
            below += [it for word, child in action.choices.items() for it in places_of(f"{name} {word}", child)]
        elif not action.option_strings:
            place.words.update(dict.fromkeys(choices, ""))
        elif action.help != argparse.SUPPRESS:
            place.options.append(Option(action.option_strings[-1], action.help or "", action.nargs != 0, choices))
    yield from (place, *below)


def bash_cases(place: Place) -> Iterator[str]:
    cases = {f'"{place.name}/{it.flag}/"*': it.choices for it in place.options if it.takes_value}
    cases[f'"{place.name}/"*/-*'] = [option.flag for option in place.options]
    if place.words:
        cases[f'"{place.name}/"*'] = list(place.words)
    for pattern, offers in cases.items():
        yield f"        {pattern}) offers={quote(' '.join(offers))} ;;"


def zsh_cases(place: Place) -> Iterator[str]:
    yield f"    {quote(place.name)})"
    specs = []
    for option in place.options:
        summary = option.help.replace("[", "\\[").replace("]", "\\]")
        value = f":value:({' '.join(option.choices)})" if option.choices else ":value:_files"
        specs.append(f"{option.flag}[{summary}]{value * option.takes_value}")
    if place.words:
        described = (f"{word}:{summary}".removesuffix(":") for word, summary in place.words.items())
        yield "        wv_words=(" + "".join(f"\n            {quote(word)}" for word in described) + "\n        )"
        commands = "; _command_names -e" if place.name == "wv" else ""
        specs.append(f"1: :{{_describe subcommand wv_words{commands}}}")
    else:
        specs.append("*:file:_files")
    yield "        _arguments" + "".join(f" \\\n            {quote(spec)}" for spec in specs) + " ;;"


def fish_cases(place: Place) -> Iterator[str]:
    start = f"complete -c wv -n '__wv_at {place.name}'"
    for word, summary in place.words.items():
        yield f"{start} -f -a {word} -d {fish_quote(summary)}"
    for option in place.options:
        value = f" -x -a {quote(' '.join(option.choices))}" if option.choices else " -r" * option.takes_value
        yield f"{start} -l {option.flag.lstrip('-')}{value} -d {fish_quote(option.help)}"


def scripts() -> dict[str, str]:
    places = list(places_of("wv", build_parser(SUBCOMMANDS, list(SUBCOMMANDS))))
    shells = {"wv.bash": (BASH, " | ", bash_cases), "_wv": (ZSH, "|", zsh_cases), "wv.fish": (FISH, " ", fish_cases)}
    return {
        name: template.replace("@NOTICE@", NOTICE)
        .replace("@PLACES@", separator.join(quote(place.name) for place in places[1:]))
        .replace("@CASES@", "\n".join(line for place in places for line in cases(place)))
        for name, (template, separator, cases) in shells.items()
    }


if __name__ == "__main__":
    for name, script in scripts().items():
        Path(__file__).with_name(name).write_text(script, encoding="utf-8")
