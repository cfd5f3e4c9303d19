"""The product's settings, on a scratch data folder.

Only TEST_DATABASE_URL and TEST_REDIS_URL count, so that a school's own are never touched.
"""

import atexit
import os
import shutil
import tempfile

os.environ["AVIATION_EVAL_HOME"] = tempfile.mkdtemp(prefix="aviation-eval-tests-")
atexit.register(shutil.rmtree, os.environ["AVIATION_EVAL_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")

from aviation_eval.settings import *  # noqa: E402, F403

ENCODER = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
