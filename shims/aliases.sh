# Read by bash and zsh at start-up. It puts wv in front of the tools, and can be read twice.

_wv_shims=@SHIMS@

# A nested shell inherits the shims, and its rc files have since put other folders ahead of them.
_wv_path=:$PATH:
while [ "$_wv_path" != "${_wv_path#*:"$_wv_shims":}" ]; do
    _wv_path=${_wv_path%%:"$_wv_shims":*}:${_wv_path#*:"$_wv_shims":}
done
export PATH="$_wv_shims${_wv_path%:}"

# macOS takes DYLD_* from the shim's environment, so they go as arguments.
_wv_purged=@PURGED@

# Functions, as they win over a virtualenv's PATH and keep the tool's completion, and the user's alias can call them.
# A true alias would make `python() { ... }` a syntax error.
# Each stands alone, since agent hosts copy single functions into their own shells.
printf -v _wv_script %q "$_wv_shims/.wv-shim"
printf -v _wv_rc %q "$_wv_shims/.rc"
for _wv_tool in @TOOLS@; do
    case " @IFTHERE@ " in *" $_wv_tool "*) command -v "$_wv_tool" >/dev/null || continue ;; esac
    # Most of Python's runs need not start the shim.
    case " @PYTHONS@ " in *" $_wv_tool "*) _wv_signs=@SIGNS@ ;; *) _wv_signs='*' ;; esac
    # A background job becomes the tool, or `kill $!` would end only the subshell around it.
    # With no job control, a job ignores the keyboard's signals.
    typeset -f "$_wv_tool" >/dev/null || eval "function $_wv_tool {
        if [ ! -x $_wv_script ]; then
            command $_wv_tool \"\$@\"
        elif [ \"\${ZSH_SUBSHELL-\$BASH_SUBSHELL}\" != 0 ] &&
            (. $_wv_rc/caller.sh; . $_wv_rc/is_job.sh \"\$_wv_code\" $_wv_tool \"\$@\") >/dev/null 2>&1; then
            case \$- in *[im]*) ;; *) trap '' INT QUIT ;; esac
            exec $_wv_script $_wv_purged $_wv_tool \"\$@\"
        else
            case \"\$*\" in
                $_wv_signs) $_wv_script $_wv_purged $_wv_tool \"\$@\" ;;
                *) command $_wv_tool \"\$@\" ;;
            esac
        fi
    }"
done

if [ -n "${ZSH_VERSION-}" ]; then
    fpath+=("$_wv_shims/.rc")
    autoload -Uz _wv
    if typeset -f compdef >/dev/null; then compdef _wv wv; fi
else
    . "$_wv_shims/.rc/wv.bash"
fi
unset _wv_shims _wv_path _wv_purged _wv_rc _wv_script _wv_signs _wv_tool
