import subprocess

import pytest

from tests.formats.bots import assert_seeded, fault_of, load, moves_of, needs, write
from throwdown.formats.entries.checking import check_entrant
from throwdown.game import Rules

COPY = "Moves[0] ? Moves[strlen(Moves) - 1] : 'P'"

COPYCATS = {
    "a Windows DLL's source": {
        "bot.c": f"""
            #include <Windows.h>
            #include <STDIO.H>
            #include "skeleton.h"
            BOOL APIENTRY DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved) {{ return TRUE; }}
            SKELETON_API char * __cdecl GetBotName() {{ return "Copy"; }}
            __declspec(dllexport) char __cdecl GetMove(char *Moves, char *MyMoves) {{ puts("R"); return {COPY}; }}
            int main() {{ char name[9]; strcpy_s(name, 9, GetBotName()); getch(); }}
        """
    },
    "old-style, with no includes and the library's names": {
        "BOT.C": f"""
            int index, y1;
            random(limit) {{ return limit - 1; }}
            inline char pick(char *Moves) {{ return {COPY}; }}
            char GetMove(Moves)
            char *Moves;
            {{ printf("%f", sqrt(++index)); return random(1) + pick(Moves); }}
            void main() {{ getchar(); }}
        """
    },
    "counts its calls, and scribbles on the histories": {
        "bot.c": """
            char GetMove(char *Moves, char *MyMoves) {
                static int calls;
                char move = calls ? Moves[calls - 1] : 'P';
                if (strlen(Moves) != calls || strncmp(MyMoves, "PRPS", calls++)) return '?';
                Moves[0] = MyMoves[0] = 0;
                return move;
            }
        """
    },
    "with a helper whose header is in another case": {
        "bot.c": '#include "Copying.H"\nchar GetMove(char *Moves) { return copy(Moves); }',
        "copying.h": "char copy(char *Moves);",
        "copying.c": f'#include "copying.h"\nchar copy(char *Moves) {{ return {COPY}; }}',
    },
    "C++ without extern C": {
        "bot.cpp": f"""
            #include <StdAfx.h>
            #include <windows.h>
            #include <iostream.h>
            #include <algorithm>
            char *GetBotName() {{ return "Copy"; }}
            char GetMove(const char *Moves, const char *MyMoves) {{ cout << max(1, 2) << endl; return {COPY}; }}
        """
    },
    "C++ with names that only Microsoft's headers leave free": {
        "bot.cpp": f"#include <string.h>\nint index, round;\nchar GetMove(char *Moves) {{ return {COPY}; }}"
    },
    "C++ in a .c file": {"bot.c": f'extern "C" char GetMove(char *Moves) {{ return {COPY}; }}'},
}


@needs("gcc", "g++")
@pytest.mark.parametrize("habit", COPYCATS)
def test_a_source_compiles_and_plays_afresh_each_match(tmp_path, habit):
    write(tmp_path, COPYCATS[habit])
    entrant = load(tmp_path)
    assert (entrant.format, moves_of(entrant), moves_of(entrant)) == ("c", "PRPS", "PRPS")


@needs("gcc")
def test_a_shared_library_plays_and_says_who_wrote_it(tmp_path):
    source = """
        char GetMove(char *Moves) { return 'P'; }
        char *GetBotName(void) { return "Sheet"; }
        char *GetPlayerDetails(void) { return "The tests"; }
        char *GetBotDate(void) { return "May 2007"; }
        float GetBotVersion(void) { return 1.5; }
    """
    library = tmp_path / "bot.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, write(tmp_path, {"bot.c": source})], check=True)
    assert moves_of(load(library)) == "PPPP"
    checked = check_entrant(load(library), Rules(), 3, seed=0)
    assert checked.details == {"name": "Sheet", "author": "The tests", "date": "May 2007", "version": "1.5"}


@needs("gcc", "g++")
@pytest.mark.parametrize(("name", "seeding"), [("bot.c", ""), ("bot.cpp", "if (!*Moves) srand(time(NULL));")])
def test_rand_follows_the_seed_in_microsofts_range(tmp_path, name, seeding):
    source = f'char GetMove(char *Moves) {{ {seeding} return "RPS"[3 * rand() / (RAND_MAX + 1)]; }}'
    assert_seeded(load(write(tmp_path, {name: source})))


@needs("gcc")
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('puts("about to fall"); return *(char *)0;', "crashed: Segmentation fault\nIts last output:\nabout to fall"),
        ("exit(3);", "exited with status 3"),
        ("return 'r';", "invalid move: 'r'"),
        ("return missing;", "it does not compile: ./bot.c:1:"),
    ],
)
def test_faults_are_explained(tmp_path, body, expected):
    assert expected in fault_of(load(write(tmp_path, {"bot.c": f"char GetMove(char *Moves) {{ {body} }}"})))


def test_a_windows_dll_is_turned_away_with_advice(tmp_path):
    assert "enter its .c" in fault_of(load(write(tmp_path, {"bot.dll": b"MZ\0GetMove\0"})))


def csharp(tmp_path, members, **helpers):
    source = f"namespace Contest {{ using System; using System.Windows.Forms; public class Bot {{ {members} }} }}"
    write(tmp_path, {"Bot.CS": source} | {f"{name}.cs": text for name, text in helpers.items()})
    return load(tmp_path)


@needs("mcs", "mono")
def test_csharp_takes_both_histories_and_a_helper_class(tmp_path):
    members = """
        public static String GetBotName() { return "Sharp"; }
        public static char GetMove(String Moves, String MyMoves) {
            Console.WriteLine("R");
            return "PRPS".StartsWith(MyMoves) ? Tools.Last("P" + Moves) : '?';
        }
        static void Main() { Console.ReadLine(); }
    """
    entrant = csharp(tmp_path, members, Tools="class Tools { public static char Last(string s) => s[s.Length - 1]; }")
    assert moves_of(entrant) == "PRPS"
    assert check_entrant(entrant, Rules(), 1, seed=0).name == "Sharp"


@needs("mcs", "mono")
def test_csharp_chance_follows_the_seed_and_its_exceptions_are_reported(tmp_path):
    entrant = csharp(
        tmp_path,
        """public static char GetMove(string Moves) {
            if (Moves.Contains("S")) throw new InvalidOperationException("too sharp");
            return "RPS"[new Random().Next(3)];
        }""",
    )
    assert_seeded(entrant)
    assert fault_of(entrant).startswith("InvalidOperationException: too sharp\n  at Contest.Bot.GetMove")
