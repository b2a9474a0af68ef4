#include "device/pcm_linux.h"

#include "base/numbers.h"

enum { PERIODS_IN_LATENCY = 4 };

static snd_pcm_stream_t direction_of(const struct stream_request *request) {
    return request->direction == DIRECTION_OUTPUT ? SND_PCM_STREAM_PLAYBACK
                                                  : SND_PCM_STREAM_CAPTURE;
}

/* For a device with an unusual format, or with its channels apart. The `plug` is defined in a copy
 * of the configuration, which need not have one of its own. */
static int open_behind_plug(snd_pcm_t **handle, const struct stream_request *request, int mode) {
    static const char plug[] = "pcm.!pinna_plug { type plug slave.pcm null }";
    snd_config_t *global, *copy, *slave;
    snd_input_t *text;
    int error = snd_config_update_ref(&global);
    if (error < 0) return error;
    error = snd_config_copy(&copy, global);
    snd_config_unref(global);
    if (error < 0) return error;
    if ((error = snd_input_buffer_open(&text, plug, -1)) >= 0) {
        error = snd_config_load(copy, text);
        snd_input_close(text);
    }
    if (error >= 0) error = snd_config_search(copy, "pcm.pinna_plug.slave.pcm", &slave);
    if (error >= 0) error = snd_config_set_string(slave, request->id);
    if (error >= 0)
        error = snd_pcm_open_lconf(handle, "pinna_plug", direction_of(request), mode, copy);
    snd_config_delete(copy);
    return error;
}

/* The wanted count, else the next above it, else the next below; 0 if the device takes none. */
static int choose_channels(snd_pcm_t *handle, snd_pcm_hw_params_t *space, int wanted) {
    for (int step = 0; step < DEVICE_MAX_CHANNELS; step++) {
        int count =
            wanted + step <= DEVICE_MAX_CHANNELS ? wanted + step : DEVICE_MAX_CHANNELS - step;
        if (!snd_pcm_hw_params_test_channels(handle, space, count)) return count;
    }
    return 0;
}

static int choose_format(struct pcm *pcm, snd_pcm_hw_params_t *space) {
    static const snd_pcm_format_t formats[] = {SND_PCM_FORMAT_FLOAT, SND_PCM_FORMAT_S32_LE,
                                               SND_PCM_FORMAT_S24_3LE, SND_PCM_FORMAT_S24_LE,
                                               SND_PCM_FORMAT_S16_LE};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!snd_pcm_hw_params_test_format(pcm->handle, space, formats[i]))
            return snd_pcm_hw_params_set_format(pcm->handle, space, pcm->format = formats[i]);
    return -EINVAL;
}

static int set_up_hardware(struct pcm *pcm, const struct stream_request *request) {
    snd_pcm_t *handle = pcm->handle;
    snd_pcm_hw_params_t *space;
    snd_pcm_hw_params_alloca(&space);
    unsigned rate = request->format.rate, most;
    int error;
    if ((error = snd_pcm_hw_params_any(handle, space)) < 0 ||
        (error = snd_pcm_hw_params_set_access(handle, space, SND_PCM_ACCESS_RW_INTERLEAVED)) < 0 ||
        (error = choose_format(pcm, space)) < 0 ||
        (error = snd_pcm_hw_params_get_channels_max(space, &most)) < 0)
        return error;
    int channels = choose_channels(handle, space, request->format.channels);
    if ((error = snd_pcm_hw_params_set_channels(handle, space, channels)) < 0 ||
        (error = snd_pcm_hw_params_set_rate_near(handle, space, &rate, NULL)) < 0)
        return error;
    /* An output wakes no oftener than its latency needs. An input hands on each period at once. */
    double blocks = request->direction == DIRECTION_OUTPUT
                        ? fmax(1, floor(request->latency / PERIODS_IN_LATENCY / request->period))
                        : 1;
    snd_pcm_uframes_t period = lround(blocks * request->period * rate);
    if ((error = snd_pcm_hw_params_set_period_size_near(handle, space, &period, NULL)) < 0)
        return error;
    snd_pcm_uframes_t buffer = period + MAX(period, (snd_pcm_uframes_t)(request->latency * rate));
    if ((error = snd_pcm_hw_params_set_buffer_size_near(handle, space, &buffer)) < 0 ||
        (error = snd_pcm_hw_params(handle, space)) < 0)
        return error;
    pcm->period = (int)MAX(1, MIN(period, buffer / 2));
    pcm->most_channels = (int)MIN(most, DEVICE_MAX_CHANNELS);
    pcm->setup.format = (struct format){(int)rate, channels};
    pcm->setup.latency = (double)(buffer - pcm->period) / rate;

    snd_pcm_sw_params_t *software;
    snd_pcm_sw_params_alloca(&software);
    if ((error = snd_pcm_sw_params_current(handle, software)) < 0 ||
        (error = snd_pcm_sw_params_set_start_threshold(handle, software, buffer)) < 0)
        return error;
    return snd_pcm_sw_params(handle, software);
}

/* The channel that feeds a speaker, or -1. */
static int find_speaker(const unsigned *speakers, int channels, unsigned speaker) {
    for (int channel = 0; channel < channels; channel++)
        if ((speakers[channel] & SND_CHMAP_POSITION_MASK) == speaker) return channel;
    return -1;
}

/* Takes the largest layout that the speakers can play. False if they have no front pair. */
static bool fit_layout(struct channel_map *map, const unsigned *speakers, int channels) {
    enum { FL, FR, FC, LFE, BL, BR, SL, SR };
    static const unsigned WAV_ORDER[] = {SND_CHMAP_FL, SND_CHMAP_FR, SND_CHMAP_FC, SND_CHMAP_LFE,
                                         SND_CHMAP_RL, SND_CHMAP_RR, SND_CHMAP_SL, SND_CHMAP_SR};
    int *at = map->channels;
    for (int i = 0; i < LAYOUT_MAX_CHANNELS; i++)
        at[i] = find_speaker(speakers, channels, WAV_ORDER[i]);
    /* HDMI calls the side pair of 7.1 "rear", and the pair behind that "rear centre". */
    int behind_left = find_speaker(speakers, channels, SND_CHMAP_RLC);
    int behind_right = find_speaker(speakers, channels, SND_CHMAP_RRC);
    if (at[SL] < 0 && behind_left >= 0 && behind_right >= 0)
        at[SL] = at[BL], at[SR] = at[BR], at[BL] = behind_left, at[BR] = behind_right;
    bool has_back = at[BL] >= 0 && at[BR] >= 0, has_sides = at[SL] >= 0 && at[SR] >= 0;
    if (!has_back) at[BL] = at[SL], at[BR] = at[SR];
    map->layout = !has_back && !has_sides ? LAYOUT_STEREO
                  : at[FC] < 0            ? LAYOUT_QUAD
                  : has_back && has_sides ? LAYOUT_7_1
                                          : LAYOUT_5_1;
    if (map->layout == LAYOUT_QUAD) at[2] = at[BL], at[3] = at[BR];
    return at[FL] >= 0 && at[FR] >= 0;
}

/* A device that does not name its speakers has ALSA's usual order. */
static struct channel_map ask_for_speakers(snd_pcm_t *handle, int channels) {
    static const unsigned USUAL[] = {SND_CHMAP_FL, SND_CHMAP_FR,  SND_CHMAP_RL, SND_CHMAP_RR,
                                     SND_CHMAP_FC, SND_CHMAP_LFE, SND_CHMAP_SL, SND_CHMAP_SR};
    struct channel_map map;
    snd_pcm_chmap_t *named = snd_pcm_get_chmap(handle);
    bool fits = named && fit_layout(&map, named->pos, MIN((int)named->channels, channels));
    free(named);
    if (fits || fit_layout(&map, USUAL, MIN(channels / 2 * 2, LAYOUT_MAX_CHANNELS))) return map;
    return (struct channel_map){.layout = LAYOUT_MONO};
}

int pcm_open(struct pcm *pcm, const struct stream_request *request) {
    /* A `plug` drops the channels that its device lacks, resamples coarsely, and cannot convert for
     * every device. So it is given work only where the device does not open otherwise. */
    enum { KEEP_SIGNAL = SND_PCM_NO_AUTO_CHANNELS | SND_PCM_NO_AUTO_RESAMPLE };
    static const struct {
        int mode;
        bool adds_plug;
    } ways[] = {{KEEP_SIGNAL | SND_PCM_NO_AUTO_FORMAT, false}, {KEEP_SIGNAL, true}, {0, true}};
    int error = -EINVAL;
    for (size_t i = 0; error == -EINVAL && i < COUNT_OF(ways); i++) {
        int mode = ways[i].mode | SND_PCM_NONBLOCK;
        error = ways[i].adds_plug
                    ? open_behind_plug(&pcm->handle, request, mode)
                    : snd_pcm_open(&pcm->handle, request->id, direction_of(request), mode);
        if (error < 0) return error;
        if ((error = set_up_hardware(pcm, request)) < 0) snd_pcm_close(pcm->handle);
    }
    if (error < 0) return error;
    pcm->setup.speakers = ask_for_speakers(pcm->handle, pcm->setup.format.channels);
    return 0;
}
