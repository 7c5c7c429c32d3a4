import graphlib
from collections import Counter

import grimp


def test_no_module_imports_itself_by_any_way_round():
    graph = grimp.build_graph("reviewdigest", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def test_a_folder_is_small_enough_to_take_in():
    modules = grimp.build_graph("reviewdigest", cache_dir=None).modules
    sizes = Counter(module.rpartition(".")[0] for module in modules if module.count(".") > 1)
    assert {folder: size for folder, size in sizes.items() if size > 18} == {}
