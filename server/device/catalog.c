#include "device/catalog.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "device/host.h"
#include "platform/text.h"

void catalog_add(struct catalog *catalog, const char *id, const char *name) {
    if (catalog->count == CATALOG_MAX_DEVICES || strlen(id) >= DEVICE_NAME_SIZE) return;
    struct device *device = &catalog->devices[catalog->count++];
    *device = (struct device){.is_default = !strcmp(id, HOST_DEFAULT_DEVICE)};
    snprintf(device->id, sizeof device->id, "%s", id);
    snprintf(device->name, sizeof device->name, "%s", name);
}

static void keep_working(struct catalog *catalog, enum direction direction, const char *part) {
    int kept = 0;
    for (int index = 0; index < catalog->count; index++) {
        struct device device = catalog->devices[index];
        if (!os_strcasestr(device.name, part)) continue;
        device.channels = host_probe_device(direction, device.id);
        if (direction == DIRECTION_OUTPUT)
            device.channels = MIN(device.channels, LAYOUT_MAX_CHANNELS);
        if (device.channels) catalog->devices[kept++] = device;
    }
    catalog->count = kept;
}

void catalog_list(enum direction direction, struct catalog *catalog) {
    catalog->count = 0;
    host_find_devices(direction, catalog);
    keep_working(catalog, direction, "");
}

static const struct device *find_id(const struct catalog *catalog, const char *id) {
    for (int index = 0; index < catalog->count; index++)
        if (!strcmp(catalog->devices[index].id, id)) return &catalog->devices[index];
    return NULL;
}

bool catalog_find(enum direction direction, const char *wanted, char id[DEVICE_NAME_SIZE],
                  struct fault *fault) {
    struct catalog catalog = {0};
    host_find_devices(direction, &catalog);
    const struct device *device = find_id(&catalog, *wanted ? wanted : HOST_DEFAULT_DEVICE);
    if (!device) {
        const char *kind = direction == DIRECTION_OUTPUT ? "output" : "input";
        keep_working(&catalog, direction, wanted);
        if (!catalog.count && host_knows_id(wanted)) catalog_add(&catalog, wanted, wanted);
        device = catalog.devices;
        if (!catalog.count) return fail(fault, FAULT_NOT_FOUND, "no %s is \"%s\"", kind, wanted);
        if (catalog.count > 1)
            return fail(fault, FAULT_INVALID, "\"%s\" fits %d %ss, such as \"%s\" and \"%s\"",
                        wanted, catalog.count, kind, device[0].name, device[1].name);
    }
    memcpy(id, device->id, DEVICE_NAME_SIZE);
    return true;
}
