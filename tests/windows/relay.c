/* Lets tests on Linux reach a named pipe in Wine. It prints the port on which it listens; a client
 * sends one line with a daemon's address, and is then joined to that daemon's pipe.
 *
 * It shares no code with Pinna, so it also checks the manual's rule for a pipe's name. */
#include <winsock2.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

enum { CHUNK_BYTES = 1 << 16 };

struct link {
    SOCKET socket;
    HANDLE pipe, client_gone;
};

static HANDLE open_pipe(SOCKET socket) {
    char line[MAX_PATH] = "";
    for (size_t size = 0; size < sizeof line - 1; size++)
        if (recv(socket, line + size, 1, 0) != 1 || line[size] == '\n') break;
    line[strcspn(line, "\n")] = '\0';
    wchar_t path[MAX_PATH], name[2 * MAX_PATH] = L"\\\\.\\pipe\\pinna-",
                                     *whole = name + wcslen(name);
    MultiByteToWideChar(CP_UTF8, 0, line, -1, path, MAX_PATH);
    GetFullPathNameW(path, MAX_PATH, whole, NULL);
    while ((whole = wcschr(whole, L'\\'))) *whole = L'|';
    for (;; Sleep(1)) {
        HANDLE pipe = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                  FILE_FLAG_OVERLAPPED, NULL);
        if (pipe != INVALID_HANDLE_VALUE || GetLastError() != ERROR_PIPE_BUSY) return pipe;
    }
}

static DWORD WINAPI carry_answers(void *context) {
    const struct link *link = context;
    char bytes[CHUNK_BYTES];
    OVERLAPPED reading = {.hEvent = CreateEventW(NULL, true, false, NULL)};
    for (DWORD count;;) {
        if (!ReadFile(link->pipe, bytes, sizeof bytes, NULL, &reading) &&
            GetLastError() != ERROR_IO_PENDING)
            break;
        if (WaitForMultipleObjects(2, (HANDLE[]){reading.hEvent, link->client_gone}, false,
                                   INFINITE))
            CancelIo(link->pipe);
        if (!GetOverlappedResult(link->pipe, &reading, &count, true) ||
            send(link->socket, bytes, (int)count, 0) < 0)
            break;
    }
    shutdown(link->socket, SD_SEND);
    return CloseHandle(reading.hEvent);
}

static DWORD WINAPI serve(void *context) {
    struct link link = {(SOCKET)context, open_pipe((SOCKET)context),
                        CreateEventW(NULL, true, false, NULL)};
    HANDLE answers = CreateThread(NULL, 0, carry_answers, &link, 0, NULL);
    char bytes[CHUNK_BYTES];
    OVERLAPPED writing = {.hEvent = CreateEventW(NULL, true, false, NULL)};
    for (int count; (count = recv(link.socket, bytes, sizeof bytes, 0)) > 0;) {
        if (!WriteFile(link.pipe, bytes, (DWORD)count, NULL, &writing) &&
            GetLastError() != ERROR_IO_PENDING)
            break;
        if (!GetOverlappedResult(link.pipe, &writing, &(DWORD){0}, true)) break;
    }
    SetEvent(link.client_gone);
    WaitForSingleObject(answers, INFINITE);
    const HANDLE handles[] = {answers, writing.hEvent, link.client_gone, link.pipe};
    for (size_t i = 0; i < ARRAYSIZE(handles); i++) CloseHandle(handles[i]);
    return (DWORD)closesocket(link.socket);
}

int main(void) {
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    SOCKET acceptor = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof address;
    if (bind(acceptor, (struct sockaddr *)&address, size) || listen(acceptor, SOMAXCONN) ||
        getsockname(acceptor, (struct sockaddr *)&address, &size))
        return 1;
    printf("%d", ntohs(address.sin_port));
    fflush(stdout);
    for (SOCKET client; (client = accept(acceptor, NULL, NULL)) != INVALID_SOCKET;) {
        setsockopt(client, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
        CloseHandle(CreateThread(NULL, 0, serve, (void *)client, 0, NULL));
    }
    return 1;
}
