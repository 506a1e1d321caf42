import graphlib
import re
from collections import defaultdict
from pathlib import Path

import grimp

import throwdown

PACKAGE = Path(throwdown.__file__).parent


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for name in re.findall(r"^class (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
            files[name].append(path.relative_to(PACKAGE).as_posix())
    assert files["Rules"] == ["game/rules.py"]
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("throwdown", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "throwdown.game.rules" in imports["throwdown.tournament.results.results"]
    graphlib.TopologicalSorter(imports).prepare()
