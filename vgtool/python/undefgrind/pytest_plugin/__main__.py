"""The second pytest. It finds modules where the first one did, however that was started."""

import json
import os
import sys

import pytest

sys.path[:] = json.loads(os.environ.pop("UNDEFGRIND_PYTEST_PATH"))
sys.exit(pytest.main())
