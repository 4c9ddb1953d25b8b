# Read by fish at start-up. It puts wv in front of the tools, and can be read twice.

set -l _wv_shims @SHIMS@

# A nested shell inherits the shims, and its rc files have since put other folders ahead of them.
set -l _wv_others
for _wv_folder in $PATH
    test "$_wv_folder" = $_wv_shims; or set -a _wv_others $_wv_folder
end
set -gx PATH $_wv_shims $_wv_others

# Functions win over a virtualenv's PATH, and keep the tool's completion.
function _wv_define --inherit-variable _wv_shims
    for _wv_tool in $argv
        functions --query $_wv_tool; and continue
        contains $_wv_tool @IFTHERE@; and not command --query $_wv_tool; and continue
        set -ga _wv_defined $_wv_tool
        function $_wv_tool --inherit-variable _wv_shims --inherit-variable _wv_tool
            if test -x $_wv_shims/.wv-shim
                # macOS takes DYLD_* from the shim's environment, so they go as arguments.
                set -l _wv_purged
                for _wv_name in @PURGED@
                    set -qx $_wv_name; and set -a _wv_purged "$_wv_name=$$_wv_name"
                end
                $_wv_shims/.wv-shim $_wv_purged $_wv_tool $argv
            else
                command $_wv_tool $argv
            end
        end
    end
end
# fish cannot send a function to the background. So a script, which reads this file too, has only the shims.
status is-interactive; and _wv_define @TOOLS@

# Prints the functions that a line calls and the files that it sources.
function _wv_code_behind
    set -l previous ''
    for word in (string match --all --regex '[^\s;|&()]+' -- $argv[1])
        if contains -- $previous source .
            set -l file (string replace --regex '^~' $HOME -- (string unescape -- $word))
            test -f "$file" -a -r "$file"; and string match '*&*' <$file
        else if functions --query -- $word
            functions -- $word
        end
        set previous $word
    end
end

# And a line that comes to an `&` runs without the functions.
function _wv_step_aside --on-event fish_preexec
    set -q _wv_defined[1]; or return
    set -l names (string escape --style=regex -- $_wv_defined | string join '|')
    set -l calls (_wv_code_behind $argv[1] | string match --entire --regex "\b(?:$names)\b")
    string match --quiet --regex '(?<![&<>])&(?![&>|])' -- $argv[1] $calls; or return
    # One that was defined anew, as by `mise activate`, is no longer wv's.
    set -l _wv_tools
    for tool in $_wv_defined
        functions $tool | string match --quiet '*/.wv-shim*'; and set -a _wv_tools $tool
    end
    set -g _wv_defined
    functions --erase $_wv_tools
    function _wv_come_back --on-event fish_postexec --inherit-variable _wv_tools
        functions --erase _wv_come_back
        _wv_define $_wv_tools
    end
end

source $_wv_shims/.rc/wv.fish
