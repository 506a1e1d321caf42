/* The C contest's referee, with the input and output of referee.py: referee LIBRARY [MOVES_IN_A_MIX] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, flags) LoadLibraryA(path)
#define dlsym(library, name) (void *)GetProcAddress(library, name)
#else
#include <dlfcn.h>
#endif

static char mine[10000], theirs[10000];

int main(int count, char **arguments) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    if (!library) return fputs("the library did not load\n", stderr), 1;
    char (*get_move)(char *, char *) = dlsym(library, "GetMove");
    double (*mix)(int) = dlsym(library, "ThrowdownMix");
    int moves = count > 2 ? atoi(arguments[2]) : 0, round = 0;
    /* So that a comparison of mixes meets the same match each time. */
    if (moves) ((void (*)(unsigned long long))dlsym(library, "ThrowdownSeed"))(1);
    char line[100];
    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "new", 3) == 0) {
            mine[0] = theirs[0] = round = 0;
            continue;
        }
        char move = get_move(theirs, mine);
        for (int each = 0; each < moves; each++) fprintf(stderr, "%.12f%c", mix(each), each + 1 < moves ? ' ' : '\n');
        mine[round] = move, theirs[round] = line[0];
        round++;
        mine[round] = theirs[round] = 0;
        printf("%c\n", move);
        fflush(NULL);
    }
    return 0;
}
