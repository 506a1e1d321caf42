"""Ruby Quiz 16's format: subclasses of `Player`, with `choose` and `result`."""

import re
from pathlib import Path

from throwdown.formats.entries.contests.subclasses import Declaration, player_classes
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import HOSTS, Format, Launch, Likeness, needs
from throwdown.formats.entries.interpreters import program_version
from throwdown.formats.entries.source import Source

_CLASS = re.compile(r"\bclass\s+(?:\w*::)*([A-Z]\w*)(?:\s*<\s*(?:\w*::)*(\w+))?|\b([A-Z]\w*)\s*=\s*Class\.new\((\w+)")


class RubyFormat(Format):
    name = "ruby"
    language = "ruby"
    hears_results = True

    def likeness(self, source: Source) -> Likeness:
        declared = _declarations(source)
        if not player_classes(declared, [], {"Player"}):
            # A base class may be in a file that it requires.
            return Likeness.LIKELY if any(each.bases for each in declared) else Likeness.NONE
        return Likeness.CERTAIN if any(each.chooses for each in declared) else Likeness.LIKELY

    def classes(self, source: Source, entry_files: EntryFiles) -> list[str]:
        required = [declared for each in entry_files.sources() for declared in _declarations(each)]
        return player_classes(_declarations(source), required, {"Player"})

    def missing_runtime(self, main: str) -> str:
        return needs("ruby", "ruby")

    def interpreter(self, main: str) -> str:
        return program_version("ruby")

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        host = str(HOSTS / "quiz.rb")
        return Launch(("ruby", "--disable-gems", "-Eutf-8", host, Path(entry_files.main).name, class_name))


def _declarations(source: Source) -> list[Declaration]:
    """A class is taken to reach as far as the next one that is indented no deeper."""
    code = source.code
    found = list(_CLASS.finditer(code))
    indents = [each.start() - code.rfind("\n", 0, each.start()) for each in found]
    declarations = []
    for index, each in enumerate(found):
        later = (found[other].start() for other in range(index + 1, len(found)) if indents[other] <= indents[index])
        body = code[each.end() : next(later, len(code))]
        base = each[2] or each[4]
        chooses = re.search(r"(?:\bdef\s+|\balias\s+|:)choose\b", body) is not None
        declarations.append(Declaration(each[1] or each[3], (base,) if base else (), chooses))
    return declarations
