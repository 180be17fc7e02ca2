"""One setting turns on the launch buttons, and without it there are none."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PAGE = "book/start"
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
    config["repository"]["url"], config["execute"] = (
        address,
        {"execute_notebooks": "off"},
    )
    (tmp_path / "_config.yml").write_text(yaml.safe_dump(config))
    (tmp_path / "_toc.yml").write_text(f"format: jb-book\nroot: {PAGE}\n")
    builder = Path(sys.executable).with_name("jupyter-book")
    subprocess.run([builder, "build", tmp_path], check=True, capture_output=True)
    html = (tmp_path / f"_build/html/{PAGE}.html").read_text(encoding="utf-8")
    assert set(re.findall(r'href="(https://(?:mybinder|colab)[^"]+)"', html)) == links
