import sys

from wevibe_shell.main import main

sys.exit(main())
