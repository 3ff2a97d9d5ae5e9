import sys

from lrviz.cli.main import main

sys.exit(main())
