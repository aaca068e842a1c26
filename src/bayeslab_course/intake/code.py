"""What a cell's code defines and needs, found without running it."""

import ast
import re
import warnings
from functools import cached_property, lru_cache

INSTALLER = r"%?(?:pip3?|conda|mamba|micromamba|uv) +(?:-\S+ +)*(?:install|uninstall|pip|add)\b"
SHELL_LINE = re.compile(
    rf"(?m)^([ \t]*)((?:\w+ *= *)?!(?!=).*|%(?:pip|conda|sx|system)\b.*|{INSTALLER}.*)$"
)
SHELL_CELL = re.compile(r"\s*%%(bash|sh|script|cmd|system|sx|!)")
MAGIC_LINE = re.compile(r"(?m)^([ \t]*)(%%?[a-z].*|\?.*|[\w.]+\?\??)$")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)


def without_shell(source: str) -> str:
    """Comment out shell commands and installers, keeping the line numbers."""
    if SHELL_CELL.match(source):
        return re.sub(r"(?m)^", "# Not run: ", source)
    return source if _parse(source) else SHELL_LINE.sub(r"\1pass  # Not run: \2", source)


@lru_cache(maxsize=256)
def analyse(source: str) -> "Code":
    return Code(source)


class Code:
    def __init__(self, source: str) -> None:
        self.source = source if _parse(source) else MAGIC_LINE.sub(r"\1pass", source)
        self._lines = self.source.split("\n")
        self.tree = _parse(self.source)
        self.statements = self.tree.body if self.tree else []

    def text(self, statement: ast.stmt) -> str:
        """The lines of a top-level statement, with its decorators."""
        first = [*getattr(statement, "decorator_list", ()), statement][0]
        return "\n".join(self._lines[first.lineno - 1 : statement.end_lineno])

    @cached_property
    def essence(self) -> str:
        """The same for two cells that differ only in comments and layout."""
        return ast.dump(self.tree) if self.tree else self.source

    @cached_property
    def binds(self) -> set[str]:
        return {name for statement in self.statements for name in _bound_by(statement)}

    @cached_property
    def defines(self) -> set[str]:
        """The names that it binds to something that could be an answer."""
        if self.tree is None:
            return set(re.findall(r"(?m)^ *(?:def|class) +(\w+)", self.source))
        return {
            name
            for statement in self.statements
            if not isinstance(statement, ASSIGNMENTS)
            or isinstance(statement.value, ast.Lambda | ast.Name | ast.Attribute)
            for name in _bound_by(statement)
        }

    @cached_property
    def needs(self) -> set[str]:
        names = [
            node
            for s in self.statements
            for node in ast.walk(s)
            if isinstance(node, ast.Name | ast.arg)
        ]
        local = {n.arg if isinstance(n, ast.arg) else n.id for n in names if not _is_read(n)}
        return {n.id for n in names if isinstance(n, ast.Name)} - local - self.binds

    @cached_property
    def gaps(self) -> int:
        """How often `raise NotImplementedError` still stands where it would be reached."""
        count = 0
        for node in ast.walk(self.tree) if self.tree else ():
            body = getattr(node, "body", None)
            for statement in body if isinstance(body, list) else ():
                if isinstance(statement, ast.Return):
                    break
                count += isinstance(statement, ast.Raise) and "NotImpl" in ast.dump(statement)
        return count

    def definitions(self, computed_values: bool = True) -> list[ast.stmt]:
        """Imports, functions, classes and assignments: what a later cell might need."""
        return [
            statement
            for statement in self.statements
            if isinstance(statement, DEFINITIONS + IMPORTS)
            or (isinstance(statement, ASSIGNMENTS) and (computed_values or not _calls(statement)))
        ]

    def imports(self) -> set[str]:
        """Every import in it, as "module" or "module:name"."""
        found = set()
        for node in ast.walk(self.tree) if self.tree else ():
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                found |= {
                    f"{node.module}:{alias.name}" for alias in node.names if alias.name != "*"
                }
        return found


def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        ast.dump(tree)  # refuses nesting that is too deep to walk
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return tree


def _bound_by(node: ast.AST) -> set[str]:
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Name):
        return set() if _is_read(node) else {node.id}
    return {name for child in ast.iter_child_nodes(node) for name in _bound_by(child)}


def _is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


def _calls(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Call | ast.comprehension) for node in ast.walk(statement))
