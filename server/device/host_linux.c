#include "device/host.h"

#include <ctype.h>

#include "base/numbers.h"
#include "device/pcm_linux.h"

static snd_pcm_stream_t alsa_direction(enum direction direction) {
    return direction == DIRECTION_OUTPUT ? SND_PCM_STREAM_PLAYBACK : SND_PCM_STREAM_CAPTURE;
}

/* Most of ALSA's configuration is templates and building blocks, such as "dmix" and "front". */
static bool is_device_definition(snd_config_t *definition, const char *id) {
    if (!strcmp(id, "pulse") || !strcmp(id, "pipewire")) return true;
    if (!strcmp(id, HOST_DEFAULT_DEVICE) || !strcmp(id, "null")) return false;
    const char *alias;
    if (!snd_config_get_string(definition, &alias)) return strncmp(alias, "cards.", 6) != 0;
    return snd_config_search(definition, "@args", NULL) < 0;
}

static void find_configured(struct catalog *catalog) {
    snd_config_t *root, *definitions;
    if (snd_config_update_ref(&root) < 0) return;
    if (!snd_config_search(root, "pcm", &definitions) &&
        snd_config_get_type(definitions) == SND_CONFIG_TYPE_COMPOUND) {
        snd_config_iterator_t position, next;
        snd_config_for_each(position, next, definitions) {
            snd_config_t *definition = snd_config_iterator_entry(position);
            const char *id;
            if (!snd_config_get_id(definition, &id) && is_device_definition(definition, id))
                catalog_add(catalog, id, id);
        }
    }
    snd_config_unref(root);
}

/* The ids hold the card's name, since its number depends on the order of plugging. */
static void find_on_card(snd_ctl_t *control, enum direction direction, struct catalog *catalog) {
    snd_ctl_card_info_t *card;
    snd_pcm_info_t *device;
    snd_ctl_card_info_alloca(&card);
    snd_pcm_info_alloca(&device);
    if (snd_ctl_card_info(control, card) < 0) return;
    for (int number = -1; !snd_ctl_pcm_next_device(control, &number) && number >= 0;) {
        snd_pcm_info_set_device(device, number);
        snd_pcm_info_set_subdevice(device, 0);
        snd_pcm_info_set_stream(device, alsa_direction(direction));
        if (snd_ctl_pcm_info(control, device) < 0) continue;
        char id[DEVICE_NAME_SIZE], name[DEVICE_NAME_SIZE];
        snprintf(id, sizeof id, "hw:CARD=%s,DEV=%d", snd_ctl_card_info_get_id(card), number);
        snprintf(name, sizeof name, "%.48s: %.64s (exclusive)", snd_ctl_card_info_get_name(card),
                 snd_pcm_info_get_name(device));
        catalog_add(catalog, id, name);
    }
}

void host_find_devices(enum direction direction, struct catalog *catalog) {
    /* ALSA by itself misses a change to its files within the second of its last reading. */
    snd_config_update_free_global();
    catalog_add(catalog, HOST_DEFAULT_DEVICE, HOST_DEFAULT_DEVICE);
    find_configured(catalog);
    for (int number = -1; !snd_card_next(&number) && number >= 0;) {
        char name[16];
        snprintf(name, sizeof name, "hw:%d", number);
        snd_ctl_t *control;
        if (snd_ctl_open(&control, name, 0) < 0) continue;
        find_on_card(control, direction, catalog);
        snd_ctl_close(control);
    }
}

/* A name can hold other names and whole definitions. Those of "file" and "tee" write to any path,
 * or run a command, so a client may name neither, nor anything but plain words. */
static bool is_harmless(const char *id) {
    static const char *const forbidden[] = {"file", "tee", "shm"};
    while (*id) {
        size_t size = 0;
        while (isalnum((unsigned char)id[size]) || id[size] == '_' || id[size] == '-') size++;
        for (size_t i = 0; i < COUNT_OF(forbidden); i++)
            if (size == strlen(forbidden[i]) && !strncmp(id, forbidden[i], size)) return false;
        if (id[size] && !strchr(":=,.'\" ", id[size])) return false;
        id += size + (id[size] != 0);
    }
    return true;
}

bool host_knows_id(const char *id) {
    snd_config_t *root, *definition;
    if (strlen(id) >= DEVICE_NAME_SIZE || !is_harmless(id) || snd_config_update_ref(&root) < 0)
        return false;
    bool is_defined = snd_config_search_definition(root, "pcm", id, &definition) >= 0;
    if (is_defined) snd_config_delete(definition);
    snd_config_unref(root);
    return is_defined;
}

/* A sound server's device opens whatever it names, and fails only once it is set up. */
int host_probe_device(enum direction direction, const char *id) {
    struct stream_request request = {
        .direction = direction, .id = id, .format = {48000, 2}, .period = 0.01, .latency = 0.1};
    struct pcm pcm;
    int error = pcm_open(&pcm, &request);
    if (error == -EBUSY) return request.format.channels; /* it is there, and cannot be asked */
    if (error < 0) return 0;
    snd_pcm_close(pcm.handle);
    return pcm.most_channels;
}
