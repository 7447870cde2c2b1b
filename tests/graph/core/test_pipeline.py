"""The pipeline's lists are complete, and they alone decide the order of the rules."""

import ast
import inspect
import pkgutil
from importlib import import_module
from typing import get_args

from nucleate import graph
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.pipeline import CHECKS, NODE_TYPES, RULES


def imported_by(module):
    """Every dotted name that a module imports, or imports from."""
    for node in ast.walk(ast.parse(inspect.getsource(import_module(module)))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_file_with_a_rule_imports_another():
    rule_files = {rule.__module__ for rule, _ in RULES}
    imports = {(one, other) for one in rule_files for other in imported_by(one) if other in rule_files}
    assert not imports, "Move what these files share to a file with no rule."


def test_each_rule_and_check_is_listed_only_for_events_that_its_annotation_allows():
    listed = [(rule, "step", event) for rule, events in RULES for event in events]
    listed += [(check, "logged", event) for event, check in CHECKS.items()]
    for function, argument, event in listed:
        (allowed,) = get_args(function.__annotations__[argument]) or [object]
        assert issubclass(event, allowed), function


def test_every_type_of_stored_node_is_listed():
    found = pkgutil.walk_packages(graph.__path__, "nucleate.graph.")
    modules = [import_module(each.name) for each in found if not each.name.startswith("nucleate.graph.store")]
    stored = {
        kind
        for module in modules
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, StoredNode) and "prefix" in vars(kind)
    }
    assert stored == set(NODE_TYPES.values())


def test_no_id_prefix_starts_with_another():
    prefixes = [kind.prefix for kind in NODE_TYPES.values()]
    assert all(sum(other.startswith(one) for other in prefixes) == 1 for one in prefixes)
