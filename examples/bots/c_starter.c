/* About.com's format, in C. This bot expects the opponent to beat its own last move, and beats that. */
#include <string.h>

char *GetBotName(void) { return "c_starter"; }
char *GetPlayerDetails(void) { return "Throwdown"; }
float GetBotVersion(void) { return 1.0f; }

char GetMove(char *Moves, char *MyMoves) {
    size_t played = strlen(MyMoves);
    if (played == 0) return 'P';
    switch (MyMoves[played - 1]) {
        case 'R': return 'S';
        case 'P': return 'R';
        default: return 'P';
    }
}
