"""The package's layers, and what a plain import loads."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import gpcore

PACKAGE = Path(gpcore.__file__).parent
TIERS = [
    {"_checks", "_scipy", "_ascent", "_progress", "kernels", "priors", "objectives"},
    {"gp", "space", "tables"},
    {"analysis"},
    {"recipes", "fitting"},
    {"optimizer"},
    {"__init__", "_stored"},
    {"studies", "plots", "live", "tasks"},
]
TIER = {name: number for number, names in enumerate(TIERS) for name in names}


def imported_names(path):
    """All but what a result's `plot` method imports, which is loaded only when it is called."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            node.body = [part for part in node.body if getattr(part, "name", "") != "plot"]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def import_graph():
    """For each module or subpackage of gpcore, the others that it imports."""
    graph = {}
    for path in PACKAGE.rglob("*.py"):
        owner = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        targets = graph.setdefault(owner, set())
        for name in imported_names(path):
            package, part, *_ = f"{name}.".split(".")
            if package == "gpcore" and part != owner:
                targets.add(part if part in TIER else "__init__")
    return graph


def test_imports_run_one_way():
    graph = import_graph()
    assert not graph.keys() - TIER.keys(), "give each new module a place in TIERS"
    assert "kernels" in graph["gp"]
    assert [(a, b) for a in graph for b in graph[a] if TIER[b] > TIER[a]] == []
    TopologicalSorter(graph).prepare()  # raises on a cycle


def test_no_modules_import_each_other_within_the_mathematics():
    paths = {f"gpcore.gp.{path.stem}": path for path in (PACKAGE / "gp").glob("[a-z]*.py")}
    graph = {
        module: {name.rpartition(".")[0] for name in imported_names(path)}
        for module, path in paths.items()
    }
    assert "gpcore.gp.posterior" in graph["gpcore.gp.prior"]
    TopologicalSorter(graph).prepare()


def test_the_books_extensions_do_not_import_each_other():
    graph = {}
    for path in (PACKAGE.parent / "book/_ext").glob("*/**/*.py"):
        owner = path.relative_to(PACKAGE.parent / "book/_ext").parts[0]
        names = re.findall(r"^ *(?:from|import) (\w+)", path.read_text("utf-8"), re.MULTILINE)
        graph.setdefault(owner, set()).update(set(names) - {owner})
    assert "book_site" in graph["book_questions"]
    TopologicalSorter(graph).prepare()


def test_one_module_alone_imports_scipy_and_threadpoolctl():
    importers = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if {name.split(".")[0] for name in imported_names(path)} & {"scipy", "threadpoolctl"}
    }
    assert importers == {"_scipy.py"}


def test_importing_and_fitting_load_no_plotting_widget_table_or_progress_library():
    code = "import sys, gpcore; gpcore.fit([0, 1], [0, 1]).predict([2]); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    extras = {"matplotlib", "seaborn", "anywidget", "ipywidgets", "traitlets", "IPython", "pandas"}
    assert "numpy" in loaded
    assert not loaded & {*extras, "tqdm", "joblib", "sklearn", "statsmodels", "torch"}


def test_each_equation_that_the_code_names_is_in_the_book():
    def names(folder, files, pattern):
        texts = (path.read_text(encoding="utf-8") for path in folder.rglob(files))
        return {name for text in texts for name in re.findall(pattern, text)}

    named = names(PACKAGE, "*.py", r"\beq-[a-z]+(?:-[a-z]+)*")
    assert "eq-noise-posterior" in named
    assert named <= names(PACKAGE.parent / "book", "*.md", r"\$\$ \((eq-[a-z-]+)\)")


def foreign_private_names(source):
    """Underscore names that a module imports, or reads from an object without defining them."""
    nodes = list(ast.walk(ast.parse(source)))
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            defined.add(getattr(node, "id", None) or getattr(node, "attr", None))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)} - defined
    used |= {a.name for node in nodes if isinstance(node, ast.ImportFrom) for a in node.names}
    return {name for name in used if name.startswith("_") and not name.endswith("_")}


def test_no_module_uses_the_private_names_of_another():
    assert foreign_private_names("from a import _b\nposterior._L") == {"_b", "_L"}
    found = {
        path.name: names
        for path in PACKAGE.rglob("*.py")
        if (names := foreign_private_names(path.read_text(encoding="utf-8")))
    }
    assert found == {}
