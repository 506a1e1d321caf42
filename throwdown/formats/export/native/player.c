/* The C contest's functions, round the agent's kernel. Call them from one thread at a time. */
#define _CRT_RAND_S
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#define HIDDEN
/* Windows calls this as it loads the library. There is nothing to set up. */
int DllMainCRTStartup(void *library, unsigned long reason, void *reserved) { return 1; }
#else
#define EXPORT __attribute__((visibility("default")))
#define HIDDEN __attribute__((visibility("hidden")))
#endif

@CONSTANTS@

enum { NOT_A_MOVE = -1, MATCHES_KEPT = 8 };
static const char LETTERS[] = "@LETTERS@", THEIR_LETTERS[] = "@OTHERS@";
static const unsigned char PACKED_SETTINGS[] = {
#embed "settings.bin"
};
static const unsigned char PACKED_OPENING[] = {
#embed "opening.bin"
};

HIDDEN int @SYMBOL@(void *result, void *exception, void *settings, void *seat, int action, int mine, int theirs);

typedef struct {
    uint64_t seat[SEAT_BYTES / 8];
    /* The histories that it has been told. */
    char *theirs, *mine;
    /* 0 while it is free. */
    uint64_t last_asked;
} Match;

static uint64_t settings[SETTINGS_BYTES / 8];
/* A referee never says which match it asks about, and may give this library both seats. */
static Match matches[MATCHES_KEPT], *latest;
static uint64_t calls, next_seed;
static bool is_seeded;

/* A record comes as runs: an offset, a length, then that many bytes. The rest of it is zero. */
static void unpack(const unsigned char *runs, size_t size, void *record) {
    uint32_t run[2];
    for (size_t at = 0; at < size; at += sizeof run + run[1]) {
        memcpy(run, runs + at, sizeof run);
        memcpy((char *)record + run[0], runs + at + sizeof run, run[1]);
    }
}

/* From the system, because a host or a rival can seed rand(). The clock serves only if the system will not answer. */
static uint64_t secret_seed(void) {
    unsigned int words[2] = {(unsigned int)time(NULL), (unsigned int)(clock() + calls + (uintptr_t)&calls)};
#ifdef _WIN32
    rand_s(&words[0]);
    rand_s(&words[1]);
#else
    FILE *source = fopen("/dev/urandom", "rb");
    if (source) {
        fread(words, sizeof words, 1, source);
        fclose(source);
    }
#endif
    return (uint64_t)words[0] << 32 | words[1];
}

static void *field(Match *match, size_t offset) { return (char *)match->seat + offset; }

static int64_t act(Match *match, int action, int mine, int theirs) {
    int64_t result, exception;
    if (@SYMBOL@(&result, &exception, settings, match->seat, action, mine, theirs)) abort();
    return result;
}

static int move_number(const char *letters, char letter) {
    const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return found ? (int)(found - letters) : NOT_A_MOVE;
}

static bool begins_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static void remember(char **copy, const char *history) {
    size_t size = strlen(history) + 1;
    if (!(*copy = realloc(*copy, size))) abort();
    memcpy(*copy, history, size);
}

/* The longest match that these histories continue, or else a new one in place of the one least recently asked about. */
static Match *match_for(const char *theirs, const char *mine) {
    Match *longest = NULL, *oldest = matches;
    for (Match *match = matches; match < matches + MATCHES_KEPT; match++) {
        if (match->last_asked < oldest->last_asked) oldest = match;
        if (!match->last_asked || !begins_with(theirs, match->theirs) || !begins_with(mine, match->mine)) continue;
        if (!longest || strlen(match->theirs) > strlen(longest->theirs)) longest = match;
    }
    if (longest) return longest;
    memset(oldest->seat, 0, sizeof oldest->seat);
    unpack(PACKED_OPENING, sizeof PACKED_OPENING, oldest->seat);
    *(uint64_t *)field(oldest, SEED_AT) = is_seeded ? next_seed++ : secret_seed();
    remember(&oldest->theirs, "");
    return oldest;
}

/* The opponent's history comes first. Empty ones begin a new match. */
EXPORT char GetMove(const char *Moves, const char *MyMoves) {
    const char *theirs = Moves ? Moves : "", *mine = MyMoves ? MyMoves : "";
    if (!calls++) unpack(PACKED_SETTINGS, sizeof PACKED_SETTINGS, settings);
    latest = match_for(theirs, mine);
    latest->last_asked = calls;
    size_t rounds = strlen(theirs), my_rounds = strlen(mine);
    for (size_t round = strlen(latest->theirs); round < rounds; round++)
        act(latest, TELL, round < my_rounds ? move_number(LETTERS, mine[round]) : NOT_A_MOVE,
            move_number(THEIR_LETTERS, theirs[round]));
    remember(&latest->theirs, theirs);
    remember(&latest->mine, mine);
    return LETTERS[act(latest, CHOOSE, 0, 0)];
}

EXPORT const char *GetBotName(void) { return "@NAME@"; }
EXPORT const char *GetPlayerDetails(void) { return "@AUTHOR@"; }
EXPORT const char *GetBotDate(void) { return "@DATE@"; }
EXPORT float GetBotVersion(void) { return 1.0f; }

/* The chance of a move in the mix behind the latest GetMove, and in its forecast of the opponent's move. */
static double chance(size_t offset, const char *letters, int move) {
    return latest && move >= 0 && move < (int)strlen(letters) ? ((double *)field(latest, offset))[move] : 0;
}
EXPORT double ThrowdownMix(int move) { return chance(MIX_AT, LETTERS, move); }
EXPORT double ThrowdownForecast(int move) { return chance(FORECAST_AT, THEIR_LETTERS, move); }

/* Forget all matches, and make the ones that follow repeatable. */
EXPORT void ThrowdownSeed(uint64_t seed) {
    next_seed = seed, is_seeded = true;
    for (Match *match = matches; match < matches + MATCHES_KEPT; match++) match->last_asked = 0;
}

EXPORT const char *ThrowdownMoves(void) { return "@DECLARATION@"; }
