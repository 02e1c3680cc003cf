// For wine_test.py: holds a file open as another program would, until its standard input ends.
// Usage: hold FILE ACCESS SHARING, with Windows' flags as numbers.
#ifdef _WIN32

#include <cstdio>
#include <cwchar>
#include <windows.h>

int wmain(int, wchar_t** argv) {
    const HANDLE file = CreateFileW(argv[1], std::wcstoul(argv[2], nullptr, 0), std::wcstoul(argv[3], nullptr, 0),
                                    nullptr, OPEN_EXISTING, 0, nullptr);
    std::puts(file == INVALID_HANDLE_VALUE ? "refused" : "held");
    std::fflush(stdout);
    std::getchar();
    return 0;
}

#endif
