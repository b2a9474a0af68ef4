/* Layered music that changes on the bar, a dive under water and slow motion, all from one bank. */
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "common/command.h"
#include "common/output.h"
#include "common/stage.h"

#define TEXT(...) #__VA_ARGS__

/* clang-format off */
static const char BANK[] = TEXT({
  "version": 2,
  "buses": {
    "music": {"tempo": 120, "effects": [
      {"type": "eq", "shape": "high_shelf", "frequency": 6000, "gain_db": 2},
      {"type": "compressor", "threshold_db": -14, "ratio": 2}]},
    "strings": {"parent": "music", "effects": [{"type": "chorus"}]},
    "bass": {"parent": "music", "volume": 0.6, "effects": [{"type": "drive", "amount": 0.3}]}
  },
  "cues": {
    "theme": {"bus": "music", "loop": true, "quantize": "bar", "layers": [
      {"sounds": ["chords"], "bus": "strings", "reverb_send": 0.6},
      {"sounds": ["bass"], "bus": "bass",
       "curves": [{"parameter": "danger", "target": "volume", "points": [[0, 0], [1, 1]]}]},
      {"sounds": ["drums"], "reverb_send": 0.3,
       "curves": [{"parameter": "danger", "target": "volume", "points": [[0, 0], [1, 1]]}]}]},
    "chase": {"sounds": ["melody"], "bus": "music", "loop": true, "quantize": "bar",
              "reverb_send": 0.6},
    "rain": {"sounds": ["rain"], "bus": "effects", "loop": true, "fade_in": 0.5,
             "position": [0, 1, 0], "spread": 1},
    "splash": {"sounds": ["splash"], "pitch": [0.9, 1.1], "seed": 1, "reverb_send": 1}
  },
  "snapshots": {
    "underwater": {"buses": {"music": {"lowpass": 450}, "effects": {"lowpass": 250, "volume": 2}},
                   "scene": {"reverb": {"preset": "underwater"}}},
    "slow motion": {"scene": {"pitch": 0.5, "reverb": {"preset": "hall"}}}
  }
});
/* clang-format on */

/* ---- The sounds. Each is two bars long, of which the first is in A minor and the second in F. */

enum { RATE = 24000, EIGHTH = RATE / 4, EIGHTHS = 16, FRAMES = EIGHTHS * EIGHTH };

/* `key` is a MIDI note. It dies away by `decay` nepers a second, and ends with no click. */
static void add_note(float *pcm, int eighth, int eighths, int key, float level, float decay) {
    float hertz = 440 * exp2f((float)(key - 69) / 12), length = (float)eighths * EIGHTH / RATE;
    for (int i = 0; i < eighths * EIGHTH; i++) {
        float time = (float)i / RATE, phase = 2 * PI_F * fmodf(hertz * time, 1);
        float envelope = MIN(MIN(time, length - time) / 0.008f, 1) * expf(-decay * time);
        pcm[eighth * EIGHTH + i] += level * envelope * sinf(phase + 1.5f * envelope * sinf(phase));
    }
}

static void add_noise(float *pcm, int eighth, int eighths, float level, float decay) {
    struct random random = {(uint64_t)eighth + 1};
    for (int i = 0; i < eighths * EIGHTH; i++)
        pcm[eighth * EIGHTH + i] +=
            level * random_between(&random, -1, 1) * expf(-decay * (float)i / RATE);
}

static void chords(float *pcm) {
    static const int keys[2][3] = {{57, 60, 64}, {57, 60, 65}};
    for (int bar = 0; bar < 2; bar++)
        for (int note = 0; note < 3; note++)
            add_note(pcm, 8 * bar, 8, keys[bar][note], 0.12f, 0.5f);
}

static void bass(float *pcm) {
    for (int eighth = 0; eighth < EIGHTHS; eighth++)
        add_note(pcm, eighth, 1, (eighth < 8 ? 33 : 29) + eighth % 2 * 12, 0.25f, 5);
}

static void drums(float *pcm) {
    for (int eighth = 0; eighth < EIGHTHS; eighth++) {
        bool is_snare = eighth % 4 == 2;
        add_noise(pcm, eighth, 1, is_snare ? 0.35f : 0.1f, is_snare ? 25 : 90);
        if (eighth % 4 == 0) add_note(pcm, eighth, 1, 31, 0.5f, 16);
    }
}

static void melody(float *pcm) {
    static const int keys[EIGHTHS] = {81, 76, 72, 76, 81, 83, 84, 83,
                                      81, 77, 72, 77, 81, 79, 77, 76};
    for (int eighth = 0; eighth < EIGHTHS; eighth++)
        add_note(pcm, eighth, 1, keys[eighth], 0.2f, 7);
}

static void rain(float *pcm) {
    add_noise(pcm, 0, EIGHTHS, 0.03f, 0);
}

static void splash(float *pcm) {
    add_noise(pcm, 0, EIGHTHS, 0.4f, 7);
}

static bool load_bank(struct session *session) {
    static const char *const names[] = {"chords", "bass", "drums", "melody", "rain", "splash"};
    static void (*const makers[])(float *pcm) = {chords, bass, drums, melody, rain, splash};
    pinna_sound sounds[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        float *pcm = calloc(FRAMES, sizeof *pcm);
        if (!pcm) return complain("out of memory"), false;
        makers[i](pcm);
        sounds[i] = pinna_sound_load_pcm(session->client, pcm, FRAMES, RATE, 1, NULL);
        free(pcm);
    }
    pinna_error error;
    return session_check(pinna_bank_load_memory(session->client, "desk", BANK, sizeof BANK - 1,
                                                names, sounds, COUNT_OF(names), SESSION_TIMEOUT,
                                                &error),
                         &error);
}

/* ---- What a game would do ---- */

/* Plays on until `seconds`, and then tells what comes. False when the demo is to end. */
static bool reach(struct stage *stage, double seconds, double end, const char *words) {
    if (!stage_advance(stage, MIN(seconds, end) - stage->seconds) || seconds >= end) return false;
    if (!stage->session->json) say("%s", words);
    fflush(stdout);
    return true;
}

static void perform(struct stage *stage, double end) {
    pinna_client *client = stage->session->client;
    reach(stage, 0, end, "Rain falls all round you, and the music is calm.");
    pinna_voice weather = pinna_cue_play(client, "rain", NULL);
    pinna_bus_set_beat(client, "music", 0);
    pinna_voice theme = pinna_cue_play(client, "theme", NULL);

    if (!reach(stage, 2.7, end, "An enemy sees you. Drums and bass come in on the next bar."))
        return;
    pinna_voice_fade_quantized(client, theme, "parameters.danger", 1, 0, PINNA_QUANTIZE_BAR);

    if (!reach(stage, 4.9, end, "It gives chase. A melody joins in step, on the next bar.")) return;
    pinna_play_options in_step = PINNA_PLAY_OPTIONS_INIT;
    in_step.sync_with = theme;
    pinna_voice chase = pinna_cue_play(client, "chase", &in_step);

    if (!reach(stage, 9, end, "You dive under water.")) return;
    pinna_cue_play(client, "splash", NULL);
    pinna_snapshot_set(client, "underwater", 1, 0.4f);

    if (!reach(stage, 13, end, "You come up for air.")) return;
    pinna_cue_play(client, "splash", NULL);
    pinna_snapshot_set(client, "underwater", 0, 0.3f);

    if (!reach(stage, 15, end, "You leap, in slow motion.")) return;
    pinna_snapshot_set(client, "slow motion", 1, 0.6f);

    if (!reach(stage, 18.5, end, "You land, and are safe. The music ends on the next bar.")) return;
    pinna_snapshot_set(client, "slow motion", 0, 0.3f);
    pinna_voice_stop_quantized(client, chase, 0, PINNA_QUANTIZE_BAR);
    pinna_voice_stop_quantized(client, theme, 1.5f, PINNA_QUANTIZE_BAR);
    pinna_voice_stop(client, weather, 3);
    stage_advance(stage, end - stage->seconds);
}

static int run(struct session *session, const struct arguments *arguments) {
    double seconds = 22;
    if (!arguments_number(arguments, "seconds", 0.001, seconds, &seconds)) return EXIT_USAGE;
    const char *out = arguments_option(arguments, "out");
    struct stage stage;
    if (!session_connect(session, out ? REACH_OFFLINE : REACH_OWN_SCENE) || !load_bank(session) ||
        !stage_open(&stage, session, REACH_OWN_SCENE, out))
        return EXIT_FAILED;
    perform(&stage, seconds);
    return stage_close(&stage) ? EXIT_DONE : EXIT_FAILED;
}

const struct command demo_desk_command = {
    .name = "demo desk",
    .usage = "",
    .summary = "music that changes on the bar, a dive under water, and slow motion",
    .details = "It takes 22 seconds and needs no files. A line of text tells each part. All of it "
               "comes from one bank, with effects, a tempo and two snapshots.",
    .options = {{"out", "FILE", "render to this file instead"},
                {"seconds", "N", "stop after so long"}},
    .run = run,
};
