# Whether a command is written with `&` after it. Takes the code that holds it, and then its words.
# No shell tells that to a function, and `npm start &` looks to it as `(npm start; echo done) &` does. So this reads the
# code, and says yes only if each place that may be this command ends in `&`. It needs a subshell of its own.

_wv_code=$1 _wv_spelled=$2 _wv_in_full=yes _wv_found=''
shift 2
case $_wv_code in *'&'*) ;; *) exit 1 ;; esac
# Such an `&` is the command's own text.
case $* in *'&'*) exit 1 ;; esac

# The command is known by its first words, up to one that is quoted or comes from a variable.
for _wv_word; do
    case $_wv_code in
        *"$_wv_spelled $_wv_word"*) _wv_spelled="$_wv_spelled $_wv_word" ;;
        *) _wv_in_full=''; break ;;
    esac
done

# Takes what follows those words on their line.
_wv_ends_in_ampersand() {
    if [ -z "$_wv_in_full" ]; then
        case ${1%%[;|&>]*} in *[\"\'\$*~]*) ;; *) return 1 ;; esac
    fi
    _wv_tail=$1
    while :; do
        _wv_before=${_wv_tail%%[;|&()\`#]*}
        _wv_tail=${_wv_tail#"$_wv_before"}
        case $_wv_before in
            *[\<\>]) _wv_tail=${_wv_tail#'&'}; continue ;; # 2>&1
        esac
        case $_wv_tail in
            '&>'*) _wv_tail=${_wv_tail#'&'} ;;
            '&&'*) return 1 ;;
            '&'*) return 0 ;;
            # As the last of `(cd web && npm start) &`, it leaves the subshell nothing to do but run a trap.
            ')&'[!\&\>]* | ') &'[!\&\>]*) case $_wv_code in *'trap '*) return 1 ;; *) return 0 ;; esac ;;
            *) return 1 ;;
        esac
    done
}

set -f
IFS='
'
for _wv_line in $_wv_code; do
    while :; do
        case $_wv_line in *"$_wv_spelled"*) ;; *) break ;; esac
        # After these, the shell has more to do when the command ends.
        case ${_wv_line%%"$_wv_spelled"*} in *'time '* | *'! '* | *'repeat '* | *'for '*') '*) exit 1 ;; esac
        _wv_line=${_wv_line#*"$_wv_spelled"}
        _wv_ends_in_ampersand "$_wv_line " || exit 1
        _wv_found=yes
    done
done
[ -n "$_wv_found" ]
