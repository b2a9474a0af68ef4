/* A fly circles the listener. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "common/command.h"
#include "common/output.h"
#include "common/pairs.h"
#include "common/radar.h"
#include "common/stage.h"

#define FRAME_SECONDS (1.0 / 60)
#define LAP_SECONDS 4.0f
#define FADE_SECONDS 0.2f
#define RADAR_RANGE 2.2f
enum { BUZZ_RATE = 48000, BUZZ_HZ = 190, BUZZ_HARMONICS = 40, FRAMES_PER_DRAWING = 4 };

/* One second of wingbeats, whose every wobble is a whole number of cycles, so that it loops. Its
 * many harmonics are what the ear needs to tell where it is. */
static pinna_sound make_buzz(pinna_client *client) {
    float *pcm = malloc(BUZZ_RATE * sizeof *pcm);
    for (int frame = 0; pcm && frame < BUZZ_RATE; frame++) {
        double turn = 2 * M_PI * frame / BUZZ_RATE;
        double phase = BUZZ_HZ * turn + 2.5 * sin(3 * turn) + 0.5 * sin(11 * turn), sum = 0;
        double twice_cosine = 2 * cos(phase), sine = sin(phase), earlier = 0;
        for (int harmonic = 1; harmonic <= BUZZ_HARMONICS; harmonic++) {
            sum += sine / (harmonic + 2);
            double next = twice_cosine * sine - earlier;
            earlier = sine, sine = next;
        }
        pcm[frame] = (float)(0.25 * sum * (1 + 0.15 * sin(7 * turn)));
    }
    pinna_sound buzz = pinna_sound_load_pcm(client, pcm, BUZZ_RATE, BUZZ_RATE, 1, NULL);
    free(pcm);
    return buzz;
}

/* Clockwise from straight ahead, now nearer and now further. */
static pinna_vec3 place_at(double seconds) {
    float angle = 2 * PI_F * (float)fmod(seconds / LAP_SECONDS, 4);
    float radius = 1.5f + 0.3f * sinf(1.5f * angle);
    return pinna_xyz(radius * sinf(angle), 0.2f * sinf(2.5f * angle), -radius * cosf(angle));
}

static void draw(pinna_vec3 fly, bool is_first) {
    struct radar radar;
    radar_clear(&radar, RADAR_RANGE);
    radar_mark(&radar, fly.x, -fly.z, '*');
    if (!is_first) printf("\033[%dA", RADAR_ROWS + 1);
    for (int row = 0; row < RADAR_ROWS; row++) printf("\r  %s\n", radar.rows[row]);
    printf("\r  The fly (*) is %s.\033[K\n", bearing_name(fly.x, -fly.z));
}

static void tell(const struct stage *stage, pinna_vec3 fly, const char **last_told) {
    const char *bearing = bearing_name(fly.x, -fly.z);
    if (bearing == *last_told) return;
    *last_told = bearing;
    if (stage->session->json)
        printf("{\"seconds\": %.2f, \"bearing\": \"%s\"}\n", stage->seconds, bearing);
    else
        say("%s", bearing);
}

static void fly_about(struct stage *stage, double seconds, bool draws) {
    pinna_client *client = stage->session->client;
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = 1;
    options.fade_in = FADE_SECONDS;
    options.position = place_at(0);
    pinna_voice voice = pinna_play(client, make_buzz(client), &options);
    const char *last_told = NULL;
    bool is_landing = false;
    for (int frame = 0; stage->seconds < seconds - FRAME_SECONDS / 2; frame++) {
        pinna_vec3 fly = place_at(stage->seconds);
        pinna_voice_move(client, voice, fly);
        if (!is_landing && stage->seconds >= seconds - FADE_SECONDS - 2 * FRAME_SECONDS) {
            pinna_voice_stop(client, voice, FADE_SECONDS);
            is_landing = true;
        }
        if (draws && frame % FRAMES_PER_DRAWING == 0) draw(fly, frame == 0);
        if (!draws && !stage->out) tell(stage, fly, &last_told);
        if (!stage_advance(stage, FRAME_SECONDS)) break;
    }
}

static int run(struct session *session, const struct arguments *arguments) {
    double seconds = 2 * LAP_SECONDS;
    if (!arguments_number(arguments, "seconds", 0.25, 3600, &seconds)) return EXIT_USAGE;
    pinna_params *settings = pairs_to_params("scene.set", arguments->words, arguments->count);
    if (!settings) return EXIT_USAGE;
    const char *out = arguments_option(arguments, "out");
    if (!session_connect(session, out ? REACH_OFFLINE : REACH_OWN_SCENE)) {
        pinna_params_free(settings);
        return EXIT_FAILED;
    }
    struct stage stage;
    if (!session_call(session, "scene.set", settings, NULL) ||
        !stage_open(&stage, session, REACH_OWN_SCENE, out))
        return EXIT_FAILED;
    stage.shows_progress = true;
    bool is_plain =
        out || session->json || arguments_option(arguments, "plain") || !output_is_screen();
    if (!out && !session->json) say("A fly circles you, clockwise. Ctrl-C stops it.");
    fly_about(&stage, seconds, !is_plain);
    return stage_close(&stage) ? EXIT_DONE : EXIT_FAILED;
}

const struct command demo_command = {
    .name = "demo",
    .usage = "[KEY=VALUE...]",
    .summary = "hear a fly circle you, and see where it is",
    .details =
        "It needs no files. The keys are those of scene.set; on headphones, try spatial=hrtf.\n"
        " pinnactl demo spatial=hrtf\n"
        " pinnactl demo --out fly.wav",
    .options = {{"out", "FILE", "render to a .wav, .flac or .ogg file instead"},
                {"seconds", "N", "how long it flies; 8 unless told"},
                {"plain", NULL, "name each direction on a line, for a screen reader"}},
    .max_words = ANY_NUMBER,
    .run = run,
};
