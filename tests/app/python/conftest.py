"""Installs the package with pip, outside the checkout, and writes records with no TensorFlow."""

import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

import pytest

ROOT = pathlib.Path(__file__).parents[3]


def pytest_configure(config: pytest.Config) -> None:
    folder = tempfile.TemporaryDirectory(prefix="recordscope-test-")
    config.add_cleanup(folder.cleanup)
    source, site = os.path.join(folder.name, "source"), os.path.join(folder.name, "site")
    shutil.copytree(ROOT / "app/python", source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, source], check=True)
    sys.path.insert(0, site)
    os.environ["PYTHONPATH"] = site
    os.environ["XDG_CACHE_HOME"] = os.environ["XDG_CONFIG_HOME"] = os.path.join(folder.name, "home")
    # Beam's own pipelines crash in the C++ protobuf that conda-forge pairs it with.
    os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"
