"""Tests in Go, Java, Kotlin, C#, PHP, Swift and C++, read by patterns and indentation."""

import re

from wevibe_shell.silencing.languages.indented import Indented

LANGUAGE = Indented(
    test_path=re.compile(r"(?:^|/)(?:[tT]ests?/|test_)|(?:_test|_unittest|Tests?|IT|Spec)\.\w+$"),
    DEFINITION=re.compile(r"\b(?:func|fun|function|class|type|interface) +(?:\([^()\n]*\) *)?(\w+)"),
    literal=re.compile(
        r"""(?sx) (?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) | (?<!\S)\#\ [^\n]* )
          | "{3}.*?"{3} | `[^`]*+` | "(?:\\.|[^"\\\n])*+"? | (?<!\w)'(?:\\.|[^'\\\n])*+'"""
    ),
    test=re.compile(
        r"""(?x) \bfunc\ +(?!TestMain\()((?:Test|test)\w*)\( | \bfunc\ +\([^()\n]*\)\ *(Test\w*)\(
          | \bfunction\ +(test\w*)\ *\(
          | \bvoid\ +(test\w*)\ *\( | \bTEST(?:_[FP])?\(\s*\w+,\s*(?:DISABLED_)?(\w+)
          | (?:@(?:Parameterized|Repeated)?Test|\[(?:Fact|Theory|Test|TestMethod))\b
            [^{}]{0,500}? \b(?:void|fun|function|Task)\ +(\w+)\ *\("""
    ),
    suite=re.compile(r"(?m)^[ \t]*(?:[a-z]+ +)*class +(\w+)"),
    skip=re.compile(
        r"""(?x) \b(?:t|tb|T\(\))\.Skip(?:f|Now)?\( | markTest(?:Skipped|Incomplete) | @(?:Disabled|Ignore)\b
          | \[Ignore\b | \bSkip\ *=\ *" | \bGTEST_SKIP\b | \bDISABLED_ | \bXCTSkip\("""
    ),
    assertion=re.compile(
        r"""(?x) \b(?:[aA]ssert|require)\.\w+ | \b(?:assert|XCTAssert|expectException|ASSERT_|EXPECT_)\w*
          | \bt\.(?:Error|Fatal|Fail)\w*"""
    ),
)
