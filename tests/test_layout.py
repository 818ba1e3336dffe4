"""No two Rust files import each other.

A file imports another if it names one of its items, in a `use` or by a path. `mod x;` does not count, nor
does a `pub use` of a name that the file does not use itself. A name is followed through re-exports.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

CRATES = sorted(Path(__file__).parent.parent.glob("crates/*/src"))
NOT_CODE = re.compile(r"""//[^\n]*|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\b(pub(?:\([^)]*\))? )?use ([^;]+);")

Name = tuple[str, ...]


def leaves(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` binds, with its path."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        inner = [group[1] + part.strip() for part in group[2].split(",") if part.strip()]
        tree = tree[: group.start()] + ",".join(inner) + tree[group.end() :]
    for leaf in tree.split(","):
        path, _, alias = leaf.strip().removesuffix("::self").partition(" as ")
        yield alias or path.split("::")[-1], tuple(path.split("::"))


class Module:
    def __init__(self, text: str) -> None:
        code = TESTS.sub("", NOT_CODE.sub("", text))
        body = re.sub(r"\bmod \w+;", "", USE.sub("", code))
        self.bound: dict[str, Name] = {}
        self.named = {tuple(path.split("::")) for path in re.findall(r"\w+(?:::\w+)+", body)}
        for public, tree in USE.findall(code):
            for name, path in leaves(tree):
                self.bound[name] = path
                # A field, a method or a definition may share the name.
                if not public or re.search(rf"(?<![\w.:])(?<!fn ){re.escape(name)}\b(?!:[^:])", body):
                    self.named.add(path)


def home(modules: dict[Name, Module], at: Name, path: Name) -> Name:
    """The module that defines what `path` means in the module `at`; `at` itself for other crates' items."""
    for position, word in enumerate(path):
        bound = modules[at].bound.get(word)
        if word in ("crate", "super", "self"):
            at = {"crate": (), "super": at[:-1], "self": at}[word]
        elif (*at, word) in modules and not (bound and position == len(path) - 1):
            at = (*at, word)
        elif bound and bound != (word,):
            return home(modules, at, bound + path[position + 1 :]) if bound[0] != word else (*at, word)
        else:
            break
    return at


def mutual_imports(files: dict[str, str]) -> list[tuple[str, str]]:
    """Takes the text of each file of a crate, by its path below `src`."""
    paths = {
        tuple(part for part in Path(file).with_suffix("").parts if part != "mod"): file for file in files
    }
    paths[()] = paths.pop(("lib",))
    modules = {name: Module(files[file]) for name, file in paths.items()}
    imports = {(at, home(modules, at, path)) for at, module in modules.items() for path in module.named}
    return sorted((paths[a], paths[b]) for a, b in imports if a < b and (b, a) in imports)


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.parent.name)
def test_no_two_files_import_each_other(crate: Path) -> None:
    files = {file.relative_to(crate).as_posix(): file.read_text("utf-8") for file in crate.rglob("*.rs")}
    pairs = [f"{a} and {b}" for a, b in mutual_imports(files)]
    assert not pairs, "move what these share to a file of its own:\n" + "\n".join(pairs)


@pytest.mark.parametrize(
    ("parent", "child", "is_mutual"),
    [
        ("use b::{X, Y};", "use super::Z;", True),
        ("fn f() { b::g() }", "fn g() { crate::a::f() }", True),
        ("pub use b::X; fn f(x: X) {}", "use crate::{a::{self, Z}};", True),
        ("use crate::X;", "use crate::Z;", True),
        ("pub use b::X;", "use super::Z;", False),
        ("use b::X;", '// use super::Z;\nconst S: &str = "super::Z";', False),
        ("use b::X;", "#[cfg(test)]\nmod tests {\n    use super::*;\n}", False),
    ],
)
def test_what_counts_as_an_import(parent: str, child: str, is_mutual: bool) -> None:
    files = {"lib.rs": "mod a; pub use a::{Z, b::X};", "a.rs": f"mod b; {parent}", "a/b.rs": child}
    assert mutual_imports(files) == [("a.rs", "a/b.rs")] * is_mutual
