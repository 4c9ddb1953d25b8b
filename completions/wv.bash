# Written by completions/generate.py; do not edit.

_wv() {
    local current=${COMP_WORDS[COMP_CWORD]} at=1 place=wv offers=
    if [[ $at -lt $COMP_CWORD && ${COMP_WORDS[at]} == --pty ]]; then at=$((at + 1)); fi
    if [[ $at -lt $COMP_CWORD && ${COMP_WORDS[at]} == -- ]]; then at=$((at + 1)); fi
    while [[ $at -lt $COMP_CWORD && ${COMP_WORDS[1]} != -* ]]; do
        case "$place ${COMP_WORDS[at]}" in
            'wv init' | 'wv status' | 'wv why' | 'wv review' | 'wv context' | 'wv remember' | 'wv learn' | 'wv search' | 'wv memory' | 'wv memory list' | 'wv memory show' | 'wv memory edit' | 'wv memory unblock' | 'wv memory forget' | 'wv memory trust' | 'wv memory untrust' | 'wv memory import' | 'wv memory export' | 'wv memory share' | 'wv memory unshare' | 'wv parse' | 'wv stats' | 'wv findings' | 'wv findings check' | 'wv findings watch' | 'wv findings list' | 'wv findings resolve' | 'wv install' | 'wv uninstall' | 'wv doctor' | 'wv hook') place="$place ${COMP_WORDS[at]}" ;;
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
        "wv/"*/-*) offers='--help --version --pty' ;;
        "wv/"*) offers='init status why review context remember learn search memory parse stats findings install uninstall doctor hook' ;;
        "wv init/"*/-*) offers=--help ;;
        "wv status/"*/-*) offers='--help --json' ;;
        "wv why/"*/-*) offers='--help --json' ;;
        "wv review/"*/-*) offers='--help --watch' ;;
        "wv context/--session/"*) offers='' ;;
        "wv context/"*/-*) offers='--help --session --path --clear --json' ;;
        "wv remember/--type/"*) offers='root_cause investigation security fix pattern state' ;;
        "wv remember/"*/-*) offers='--help --type --untied --json' ;;
        "wv learn/--since/"*) offers='' ;;
        "wv learn/"*/-*) offers='--help --since --dry-run --json' ;;
        "wv learn/"*) offers='claude codex gemini opencode' ;;
        "wv search/--log/"*) offers='' ;;
        "wv search/--command/"*) offers='' ;;
        "wv search/--exit-code/"*) offers='' ;;
        "wv search/"*/-*) offers='--help --log --command --exit-code --json' ;;
        "wv memory/"*/-*) offers=--help ;;
        "wv memory/"*) offers='list show edit unblock forget trust untrust import export share unshare' ;;
        "wv memory list/--source/"*) offers='local repository postgres' ;;
        "wv memory list/--project/"*) offers='' ;;
        "wv memory list/--type/"*) offers='root_cause investigation security fix pattern state' ;;
        "wv memory list/--text/"*) offers='' ;;
        "wv memory list/--limit/"*) offers='' ;;
        "wv memory list/"*/-*) offers='--help --source --project --type --text --limit --json' ;;
        "wv memory show/"*/-*) offers='--help --json' ;;
        "wv memory edit/"*/-*) offers=--help ;;
        "wv memory unblock/"*/-*) offers=--help ;;
        "wv memory forget/"*/-*) offers=--help ;;
        "wv memory trust/"*/-*) offers=--help ;;
        "wv memory untrust/"*/-*) offers=--help ;;
        "wv memory import/"*/-*) offers='--help --json' ;;
        "wv memory export/"*/-*) offers=--help ;;
        "wv memory share/--to/"*) offers='repository postgres' ;;
        "wv memory share/"*/-*) offers='--help --to' ;;
        "wv memory unshare/"*/-*) offers=--help ;;
        "wv parse/--command/"*) offers='' ;;
        "wv parse/--exit-code/"*) offers='' ;;
        "wv parse/--root/"*) offers='' ;;
        "wv parse/"*/-*) offers='--help --command --exit-code --root --json' ;;
        "wv stats/"*/-*) offers='--help --json' ;;
        "wv findings/"*/-*) offers=--help ;;
        "wv findings/"*) offers='check watch list resolve' ;;
        "wv findings check/--base/"*) offers='' ;;
        "wv findings check/"*/-*) offers='--help --json --fail --base --trailers' ;;
        "wv findings watch/"*/-*) offers=--help ;;
        "wv findings list/"*/-*) offers='--help --json' ;;
        "wv findings resolve/--status/"*) offers='accepted dismissed' ;;
        "wv findings resolve/--reason/"*) offers='' ;;
        "wv findings resolve/"*/-*) offers='--help --status --reason' ;;
        "wv install/--config-dir/"*) offers='' ;;
        "wv install/"*/-*) offers='--help --config-dir --dry-run --force --json' ;;
        "wv install/"*) offers='shell opencode claude codex gemini' ;;
        "wv uninstall/--config-dir/"*) offers='' ;;
        "wv uninstall/"*/-*) offers='--help --config-dir --dry-run --force --json' ;;
        "wv uninstall/"*) offers='shell opencode claude codex gemini' ;;
        "wv doctor/--salvage/"*) offers='' ;;
        "wv doctor/"*/-*) offers='--help --json --salvage' ;;
        "wv hook/"*/-*) offers=--help ;;
        "wv hook/"*) offers='start run step task-start task-done checkpoint stop end review claude codex gemini' ;;
    esac
    COMPREPLY=($(compgen -W "$offers" -- "$current"))
    if [[ $place == wv && $current == [!-]* ]]; then COMPREPLY+=($(compgen -c -- "$current")); fi
}
complete -o default -F _wv wv
