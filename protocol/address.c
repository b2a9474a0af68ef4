#include "protocol/address.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/files.h"
#include "platform/process.h"

static const char *environment(const char *name) {
    const char *value = os_environment(name);
    return value && *value ? value : NULL;
}

static bool parse_path(struct address *address, const char *path, struct fault *fault) {
    size_t length = strlen(path);
    if (length >= ADDRESS_PATH_SIZE)
        return fail(fault, FAULT_INVALID, "the socket path %s is too long: %zu bytes, at most %d",
                    path, length, ADDRESS_PATH_SIZE - 1);
    *address = (struct address){0};
    memcpy(address->path, path, length + 1);
    return true;
}

bool address_of_user(struct address *address, struct fault *fault) {
    char path[OS_PATH_SIZE];
    os_default_local_path(path, sizeof path);
    return parse_path(address, path, fault);
}

bool address_parse_tcp(struct address *address, const char *text, struct fault *fault) {
    const char *colon = strrchr(text, ':'), *host = text, *port = colon ? colon + 1 : "";
    size_t host_length = colon ? (size_t)(colon - text) : 0, digits = strspn(port, "0123456789");
    bool bracketed = host_length > 2 && *host == '[' && host[host_length - 1] == ']';
    if (bracketed) host++, host_length -= 2;
    *address = (struct address){.is_tcp = true};
    if (!host_length || host_length >= sizeof address->host || !digits || port[digits] ||
        (!bracketed && memchr(host, ':', host_length)))
        return fail(fault, FAULT_INVALID, "\"%s\" is not HOST:PORT, or [HOST]:PORT for IPv6", text);
    if (digits >= sizeof address->port || strtol(port, NULL, 10) > USHRT_MAX)
        return fail(fault, FAULT_INVALID, "the port must be 0 to 65535, got %s", port);
    memcpy(address->host, host, host_length);
    memcpy(address->port, port, digits);
    return true;
}

bool address_parse(struct address *address, const char *text, struct fault *fault) {
    static const char scheme[] = "tcp://";
    if (!text || !*text) text = environment("PINNA_SERVER");
    if (!text) return address_of_user(address, fault);
    if (strncmp(text, scheme, strlen(scheme)) == 0)
        return address_parse_tcp(address, text + strlen(scheme), fault);
    return parse_path(address, text, fault);
}
