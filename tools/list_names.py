"""Print every public name with its parameters, for a release's list under tests/released/."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path


def _names(body: list[ast.stmt], prefix: str) -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if node.name == "__init__" or not node.name.startswith("_"):
                given = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
                yield f"{prefix}{node.name} {' '.join(a.arg for a in given if a.arg not in ('self', 'cls'))}".strip()
        elif isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            yield prefix + node.name
            yield from _names(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            found = (part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name))
            yield from (prefix + name for name in found if not name.startswith("_"))


def main(root: str = ".") -> None:
    for package in ("engine", "games", "pbem"):
        for path in sorted(Path(root, package).rglob("*.py")):
            module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            if "migrations" not in module and not module.endswith("__main__"):
                print(f"{module}: {', '.join(_names(ast.parse(path.read_text()).body, ''))}".strip())


if __name__ == "__main__":
    main(*sys.argv[1:])
