# Read by a tool's function, in a subshell of bash or zsh. It sets _wv_code to the code in which that function was called.

set +eu
if [ -n "${ZSH_VERSION-}" ]; then
    emulate zsh
    _wv_caller=${funcstack[3]} _wv_file=${funcfiletrace[2]%:*} _wv_code=${ZSH_EXECUTION_STRING-${history[$HISTCMD]}}
    emulate sh
else
    _wv_caller=${FUNCNAME[2]} _wv_file=${BASH_SOURCE[2]} _wv_code=${BASH_EXECUTION_STRING-$(builtin history 1)}
fi

case $_wv_caller in
    '' | '(eval)') ;;
    source | main | "$_wv_file") IFS= read -r -d '' _wv_code <"$_wv_file" ;;
    *)
        # zsh prints a subshell's `)` on a line of its own.
        _wv_code=$(typeset -f "$_wv_caller")
        if [ -n "${ZSH_VERSION-}" ]; then
            _wv_code=${_wv_code//$'\t'}
            _wv_code=${_wv_code//$'\n)'/')'}
        fi
        ;;
esac
