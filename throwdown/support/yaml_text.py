"""Reading the YAML that people write: configs and games."""

from typing import Any

import yaml

from throwdown.support.errors import InputError
from throwdown.support.specs import plain_key


class _Loader(yaml.SafeLoader):
    """Refuses a key given twice, which YAML would let the later one win, and aliases, which can blow up."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not supported", problem_mark=self.peek_event().start_mark)
        return super().compose_node(parent, index)

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        """PyYAML's constructors trust a tag or a date's shape, and raise anything for `!!int [1]` or `2024-13-01`."""
        try:
            return super().construct_object(node, deep=True)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            problem = f"this is not a valid {node.tag.rpartition(':')[2]}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from error

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if (name := plain_key(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" is given twice', problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


class _TextLoader(_Loader):
    """Leaves every value as text, so that a move may be called `no` or `10`."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


def _decimal(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        return text


# YAML 1.1 reads 010 as eight and 1:30 as ninety.
_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: _decimal(node.value))


def parse_yaml(text: str, where: str, all_text: bool = False) -> Any:
    try:
        return yaml.load(text, _TextLoader if all_text else _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{where}{line}: {_problem(error, text)}") from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{where} is not YAML") from error


def _problem(error: yaml.MarkedYAMLError, text: str) -> str:
    """PyYAML's own words, unless they would hide the cause."""
    problem = str(error.problem)
    if "'\\t'" in problem:
        return "indent with spaces, not tabs"
    if "another document" in problem:
        return 'a second "---" starts another document, and the file may hold only one'
    if isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError) and "\xa0" in text:
        line = text.count("\n", 0, text.index("\xa0")) + 1
        return f"{problem}; line {line} has a no-break space, which YAML does not take for a space"
    return problem
