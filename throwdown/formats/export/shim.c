/* @HEADING@
 *
 * The agent is the Python program at the end. GetMove starts it, and asks it for each move over a socket pair.
 * For Linux and other POSIX systems: cc -shared -fPIC -o @NAME@.so THIS_FILE
 */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

extern char **environ;
static const char *const *source_lines(void);

/* One process serves all its matches, and ends when this end closes. */
static int python = -1;

const char *GetBotName(void) { return "@NAME@"; }
const char *GetPlayerDetails(void) { return "@AUTHOR@"; }
const char *GetBotDate(void) { return __DATE__; }
float GetBotVersion(void) { return 1.0f; }

static int say(const char *text) {
    size_t left = strlen(text);
    while (left > 0) {
        /* Unlike a write to a pipe, this cannot kill the referee with SIGPIPE. */
        ssize_t sent = send(python, text, left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return 0;
        if (sent > 0) text += sent, left -= (size_t)sent;
    }
    return 1;
}

static int hear(char *move) {
    ssize_t got;
    do got = read(python, move, 1);
    while (got < 0 && errno == EINTR);
    return got == 1;
}

static int start_python(void) {
    char usual[] = "python3", option[] = "-c", bootstrap[] = "@BOOTSTRAP@";
    char size[32], seed[32] = "", *chosen = getenv("THROWDOWN_PYTHON");
    char *command[] = {chosen ? chosen : usual, option, bootstrap, size, seed, NULL};
    const char *const *line;
    unsigned long bytes = 0;
    posix_spawn_file_actions_t actions;
    pid_t child;
    int ends[2], working;

    for (line = source_lines(); *line; line++) bytes += strlen(*line);
    snprintf(size, sizeof size, "%lu", bytes);
#ifdef THROWDOWN_USUAL_HEADERS
    /* Throwdown's referee seeds this for each seat, in a process of its own. Elsewhere Python asks the system. */
    snprintf(seed, sizeof seed, "%ld%010ld", lrand48(), lrand48());
#endif
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return 0;
    python = ends[0];
    fcntl(python, F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    working = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    for (line = source_lines(); working && *line; line++) working = say(*line);
    return working;
}

char GetMove(char *Moves, char *MyMoves) {
    char move;
    if ((python >= 0 || start_python()) && say(MyMoves) && say("\t") && say(Moves) && say("\n") && hear(&move))
        return move;
    fputs("@NAME@ @NEEDS@\n", stderr);
    if (python >= 0) close(python);
    python = -1;
    return '?';
}

static const char *const *source_lines(void) {
    static const char *const lines[] = {
@SOURCE@
        NULL};
    return lines;
}

#ifdef __cplusplus
}
#endif
