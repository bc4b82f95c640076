from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Even within functions, where a circle raises nothing. Sorting raises CycleError for one."""
    graph = grimp.build_graph("accord", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("accord.core.rules") < order.index("accord.games.episode")
