#include "alc/device_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "link/connect.h"
#include "platform/minmax.h"
#include "platform/text.h"

enum { MOST_CARDS = 128, NAME_SIZE = sizeof((struct device *)0)->name };

struct cards {
    uint32_t count;
    pinna_device all[MOST_CARDS];
    char names[MOST_CARDS][NAME_SIZE];
};

/* Those besides the default. Two of one name are told apart by a number. */
static struct cards *list_cards(bool inputs) {
    struct cards *cards = calloc(1, sizeof *cards);
    if (!cards) return NULL;
    pinna_client *client = connect_shared();
    uint32_t count = 0;
    cards->all->size = sizeof *cards->all;
    pinna_device_list(client, cards->all, MOST_CARDS, &count, PATIENCE, NULL);
    pinna_disconnect(client);
    for (pinna_device *card = cards->all; card < cards->all + MIN(count, MOST_CARDS); card++) {
        if (card->is_default || card->input != inputs) continue;
        int number = 1;
        for (uint32_t i = 0; i < cards->count; i++)
            number += strcmp(cards->all[i].name, card->name) == 0;
        char *name = cards->names[cards->count];
        int length = snprintf(name, NAME_SIZE, DEFAULT_DEVICE " on %.255s", card->name);
        if (number > 1) snprintf(name + length, NAME_SIZE - length, " #%hhu", (uint8_t)number);
        memmove(&cards->all[cards->count++], card, sizeof *card);
    }
    return cards;
}

const char *device_list(bool inputs) {
    static struct os_mutex lock;
    static char lists[2][(MOST_CARDS + 1) * NAME_SIZE];
    struct cards *cards = list_cards(inputs);
    os_mutex_lock(&lock);
    char *end = lists[inputs];
    for (uint32_t i = 0, count = cards ? cards->count : 0; i <= count + 1; i++) {
        const char *name = i == 0 ? DEFAULT_DEVICE : i > count ? "" : cards->names[i - 1];
        size_t size = strlen(name) + 1;
        if (strcmp(end, name) != 0) memcpy(end, name, size); /* another thread may be reading */
        end += size;
    }
    os_mutex_unlock(&lock);
    free(cards);
    return lists[inputs];
}

/* Programs have other libraries' names for the default in their code, or in saved settings. */
static bool means_default(const char *name) {
    static const char *const names[] = {"",
                                        DEFAULT_DEVICE,
                                        "OpenAL Soft",
                                        "Generic Software",
                                        "Generic Hardware",
                                        "DirectSound3D",
                                        "DirectSound",
                                        "MMSYSTEM"};
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (os_strcasecmp(name, names[i]) == 0) return true;
    return !name || strncmp(name, "'(", 2) == 0; /* the first Linux library took settings here */
}

bool device_look_up(struct device *device, const char *name) {
    memcpy(device->name, DEFAULT_DEVICE, sizeof DEFAULT_DEVICE);
    if (means_default(name)) return true;
    struct cards *cards = list_cards(device->kind == DEVICE_CAPTURE);
    for (uint32_t i = 0; cards && i < cards->count; i++) {
        if (strcmp(cards->names[i], name) != 0) continue;
        memcpy(device->name, cards->names[i], NAME_SIZE);
        memcpy(device->card, cards->all[i].id, sizeof device->card);
    }
    free(cards);
    return *device->card;
}
