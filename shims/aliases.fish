# Read by fish at start-up. It puts wv in front of the tools, and can be read twice.

set -l _wv_shims @SHIMS@

contains -- $_wv_shims $PATH; or set -gx PATH $_wv_shims $PATH

# Functions win over a virtualenv's PATH, and keep the tool's completion.
for _wv_tool in @TOOLS@
    functions --query $_wv_tool; and continue
    function $_wv_tool --inherit-variable _wv_shims --inherit-variable _wv_tool
        if test -x $_wv_shims/.wv-shim
            $_wv_shims/.wv-shim $_wv_tool $argv
        else
            command $_wv_tool $argv
        end
    end
end

source $_wv_shims/.rc/wv.fish
