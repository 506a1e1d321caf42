/* The little of windows.h that entries use: a DllMain and a main that are never called, and a clock to seed from. */
#ifndef THROWDOWN_WINDOWS_H
#define THROWDOWN_WINDOWS_H

#include <stdlib.h>
#include <string.h>

typedef int BOOL, INT, LONG;
typedef unsigned int DWORD, UINT, ULONG;
typedef unsigned short WORD;
typedef unsigned char BYTE;
typedef char CHAR, TCHAR, _TCHAR, *LPSTR;
typedef const char *LPCSTR;
typedef void *HANDLE, *HINSTANCE, *HMODULE, *HWND, *LPVOID, *PVOID;

#define APIENTRY
#define CALLBACK
#define WINAPI
#define VOID void
#define FALSE 0
#define TRUE 1
#define DLL_PROCESS_DETACH 0
#define DLL_PROCESS_ATTACH 1
#define DLL_THREAD_ATTACH 2
#define DLL_THREAD_DETACH 3

#define GetTickCount() ((DWORD)__wrap_time(0))
#define timeGetTime GetTickCount
#define Sleep(milliseconds) ((void)0)
#define getch() 0
#define _getch() 0
#define ZeroMemory(start, size) memset(start, 0, size)

#ifdef __cplusplus
template <class A, class B> A max(A a, B b) { return a > b ? a : b; }
template <class A, class B> A min(A a, B b) { return a < b ? a : b; }
#else
#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif

#endif
