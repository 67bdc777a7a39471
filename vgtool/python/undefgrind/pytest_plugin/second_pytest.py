"""The pytest that runs under the tool. It finds modules where the first one did, however that was started.

It is run by its path, since pytest warns of a plugin's package that was imported before it.
"""

import json
import os
import sys

if __name__ == "__main__":
    sys.path[:] = json.loads(os.environ.pop("UNDEFGRIND_PYTEST_PATH"))
    import pytest

    sys.exit(pytest.main())
