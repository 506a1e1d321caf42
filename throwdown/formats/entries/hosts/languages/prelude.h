/* Put before every C and C++ entry: what Microsoft's compiler gave them without being asked. */
#define __declspec(attribute)
#define _declspec(attribute)
#define __cdecl
#define _cdecl
#define __stdcall
#define _stdcall
#define __fastcall
#define __forceinline __inline__
#define __int64 long long
#define _stricmp strcasecmp
#define stricmp strcasecmp
#define _strdup strdup
#define _snprintf snprintf
#define _strnicmp strncasecmp
#define strnicmp strncasecmp
#define sprintf_s snprintf
#define strcpy_s(to, size, from) strcpy(to, from)
#define strcat_s(to, size, from) strcat(to, from)
#define memcpy_s(to, size, from, count) memcpy(to, from, count)

#ifdef THROWDOWN_USUAL_HEADERS
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

/* Names that Microsoft's headers left free for an entry's own variables and functions. */
#ifdef THROWDOWN_FREE_NAMES
#define gamma entry_gamma
#define index entry_index
#define random entry_random
#define round entry_round
#endif

/* Linked in place of time(), so that srand(time(NULL)) follows from the seat's seed. Each call is a second later. */
#ifdef __cplusplus
extern "C" {
#endif
long throwdown_random(void) __asm__("lrand48");

__attribute__((weak)) long __wrap_time(long *copy) {
    static long now;
    now = now ? now + 1 : 1000000000 + throwdown_random() % 1000000000;
    if (copy) *copy = now;
    return now;
}

#ifdef THROWDOWN_USUAL_HEADERS
/* Microsoft's range, without which the common rand() / (RAND_MAX + 1) overflows. */
#undef RAND_MAX
#define RAND_MAX 32767
long throwdown_libc_random(void) __asm__("random");
__attribute__((weak)) int rand(void) { return throwdown_libc_random() & RAND_MAX; }
#endif
#ifdef __cplusplus
}
#endif
