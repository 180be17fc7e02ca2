"""The launch buttons, and the settings of the services that run the book."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]
PAGE = "book/start"
AFTER_NODE_20 = {"checkout": 5, "setup-python": 6}
AFTER_NODE_20 |= {"upload-pages-artifact": 5, "deploy-pages": 5}
ON_COLAB = {"ipykernel": "6.17.1", "ipywidgets": "7.7.1"}
LINKS = {
    f"https://mybinder.org/v2/gh/owner/name/main?urlpath=lab/tree/{PAGE}.ipynb",
    f"https://colab.research.google.com/github/owner/name/blob/main/{PAGE}.ipynb",
}


@pytest.mark.parametrize(
    ("address", "links"), [("", set()), ("https://github.com/owner/name", LINKS)]
)
def test_the_launch_buttons_follow_the_address(tmp_path, address, links):
    shutil.copytree(ROOT / "book", tmp_path / "book")
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    config["repository"]["url"] = address
    del config["sphinx"]["local_extensions"]["run_chapters"]
    (tmp_path / "_config.yml").write_text(yaml.safe_dump(config))
    (tmp_path / "_toc.yml").write_text(f"format: jb-book\nroot: {PAGE}\n")
    builder = Path(sys.executable).with_name("jupyter-book")
    subprocess.run([builder, "build", tmp_path], check=True, capture_output=True)
    html = (tmp_path / f"_build/html/{PAGE}.html").read_text(encoding="utf-8")
    assert set(re.findall(r'href="(https://(?:mybinder|colab)[^"]+)"', html)) == links


def test_binder_and_the_workflow_ask_for_what_we_support():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    python = (ROOT / "binder/runtime.txt").read_text().strip().removeprefix("python-")
    assert python in SpecifierSet(project["requires-python"])

    workflow = (ROOT / ".github/workflows/book.yml").read_text()
    used = {name: int(n) for name, n in re.findall(r"actions/(\S+)@v(\d+)", workflow)}
    assert used.keys() == AFTER_NODE_20.keys()
    assert all(used[name] >= first for name, first in AFTER_NODE_20.items())
    assert "git+file" not in (ROOT / ".ci/run").read_text()  # Its clone is shallow.

    wanted = map(Requirement, project["optional-dependencies"]["book"])
    allowed = {package.name: package.specifier for package in wanted}
    assert all(version in allowed[name] for name, version in ON_COLAB.items())
