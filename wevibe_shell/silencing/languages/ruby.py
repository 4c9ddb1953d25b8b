"""Tests in Ruby: RSpec and Minitest, read by patterns and indentation."""

import re

from wevibe_shell.silencing.languages.indented import Indented

LANGUAGE = Indented(
    test_path=re.compile(r"(?:^|/)(?:test|spec)/|_(?:test|spec)\.rb$"),
    DEFINITION=re.compile(r"\b(?:def|class|module) +(?:self\.)?(\w+)"),
    literal=re.compile(r"""(?ms)(?P<comment>\#[^\n]*|^=begin.*?^=end)|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""),
    test=re.compile(r"""(?m)\bdef +(test_\w*)|^[ \t]*[xf]?(?:it|specify|test|scenario)[ (]+["'](.*?)["'][ ),]"""),
    suite=re.compile(r"(?m)^[ \t]*(?:(?:RSpec\.)?[xf]?(?:describe|context)[ (]+[\"']?([^\"',\n]+)|class +(\w+))"),
    skip=re.compile(r"(?m)^[ \t]*(?:x(?:it|specify|describe|context)|skip|pending)\b(?! *=)"),
    assertion=re.compile(r"\b(?:assert|refute)\w*|\bexpect(?= *[({])|\bis_expected\b|\.(?:should|must_\w+)\b"),
    focus=re.compile(r"(?m)^[ \t]*f(?:it|describe|context) +\""),
)
