/* pinnactl tune: a guided listening test. It tries each choice in a scene of its own, so the
 * profile changes only when the player saves. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/numbers.h"
#include "base/random.h"
#include "common/command.h"
#include "common/output.h"
#include "platform/files.h"
#include "tune/listening_test.h"

enum { MAX_FILES = 16, MAX_CHOICES = MAX_FILES + 4, TRIALS = 4 };

struct choice {
    const char *label;
    const char *spatial, *hrtf; /* NULL leaves either as it is; an empty path is the default set */
    float head_radius;
    struct {
        float rear_cue, rear_pitch, height_pitch;
    } cues;
};

struct menu {
    struct choice choices[MAX_CHOICES];
    int count;
};

struct tuning {
    struct listening_test test;
    struct random random;
    struct menu ways;
    struct choice chosen;
    bool is_mono;
    char paths[MAX_FILES + 1][OS_PATH_SIZE];
};

static pinna_params *params_of(const struct choice *choice) {
    pinna_params *params = pinna_params_new();
    if (choice->spatial) pinna_params_text(params, "spatial", choice->spatial);
    if (choice->hrtf) pinna_params_text(params, "hrtf", choice->hrtf);
    if (choice->head_radius > 0) pinna_params_number(params, "head_radius", choice->head_radius);
    pinna_params_number(params, "rear_cue", choice->cues.rear_cue);
    pinna_params_number(params, "rear_pitch", choice->cues.rear_pitch);
    pinna_params_number(params, "height_pitch", choice->cues.height_pitch);
    return params;
}

static bool listen_through(struct tuning *tuning, const struct choice *choice) {
    return session_call(tuning->test.session, "scene.set", params_of(choice), NULL);
}

static bool abbreviates(const char *answer, const char *word) {
    return strncmp(answer, word, strlen(answer)) == 0;
}

/* 0 or 1 for the word that was typed, and -1 to quit. */
static int ask_either(struct tuning *tuning, struct route route, const char *const words[2]) {
    char answer[LISTENING_TEST_ANSWER_SIZE];
    while (listening_test_ask(&tuning->test, route, answer)) {
        for (int i = 0; i < 2; i++)
            if (abbreviates(answer, words[i])) return i;
        say("Type %c for %s, or %c for %s.", words[0][0], words[0], words[1][0], words[1]);
    }
    return -1;
}

static int ask_yes(struct tuning *tuning, const char *question) {
    say("%s Type y or n.", question);
    return ask_either(tuning, (struct route){0}, (const char *[]){"no", "yes"});
}

/* Plays each of two places equally often, in a random order. The score, or -1 to quit. */
static int quiz(struct tuning *tuning, const char *const words[2], const float degrees[2]) {
    int score = 0, firsts_left = TRIALS / 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        int truth = (int)random_below(&tuning->random, TRIALS - trial) >= firsts_left;
        firsts_left -= truth == 0;
        say("Sound %d of %d: %s or %s? Type %c or %c.", trial + 1, TRIALS, words[0], words[1],
            words[0][0], words[1][0]);
        int answer =
            ask_either(tuning, (struct route){degrees[truth], degrees[truth], 1, false}, words);
        if (answer < 0) return -1;
        say("%s: it was %s.", answer == truth ? "Correct" : "No", words[truth]);
        score += answer == truth;
    }
    say("You placed %d of %d.", score, TRIALS);
    return score;
}

/* The index of the choice that the player keeps, or -1 to quit. */
static int compare(struct tuning *tuning, const struct menu *menu, int heard, struct route route) {
    for (int i = 0; i < menu->count; i++) say("%d: %s.", i + 1, menu->choices[i].label);
    char answer[LISTENING_TEST_ANSWER_SIZE], *end;
    for (;;) {
        tuning->test.failed = !listen_through(tuning, &menu->choices[heard]);
        if (tuning->test.failed) return -1;
        say("This is %d, %s. Type k to keep it, or another number to hear that one.", heard + 1,
            menu->choices[heard].label);
        if (!listening_test_ask(&tuning->test, route, answer)) return -1;
        if (abbreviates(answer, "keep")) return heard;
        long number = strtol(answer, &end, 10);
        if (*end || number < 1 || number > menu->count)
            say("The numbers are 1 to %d.", menu->count);
        else
            heard = (int)number - 1;
    }
}

static bool check_sides(struct tuning *tuning) {
    int score = quiz(tuning, (const char *[]){"left", "right"}, (float[]){-90, 90});
    if (score == 0)
        say("Left and right are swapped: turn your headphones round, or check the plugs.");
    if (score > 0 && score < TRIALS)
        say("Check that both sides work, and that your system's mono audio is off.");
    return score >= 0;
}

static bool choose_head(struct tuning *tuning) {
    static const struct menu sizes = {
        {{.label = "a child's head", .spatial = "head", .head_radius = 0.07f},
         {.label = "a small head", .spatial = "head", .head_radius = 0.08f},
         {.label = "an average head", .spatial = "head", .head_radius = 0.0875f},
         {.label = "a large head", .spatial = "head", .head_radius = 0.1f}},
        4};
    say("Step 2 of 5: head size. The sound moves from your left ear, past your nose, to your right "
        "ear. Keep the size with which it moves evenly, and gets all the way to each side.");
    int kept = compare(tuning, &sizes, 2, (struct route){-90, 90, 3, false});
    if (kept >= 0) tuning->chosen.head_radius = sizes.choices[kept].head_radius;
    return kept >= 0;
}

static bool choose_way(struct tuning *tuning) {
    say("Step 3 of 5: ears. The sound starts ahead and circles you, to the right. Keep the choice "
        "with which it stays outside your head, and passes clearly behind you.");
    tuning->test.is_pitched = false;
    for (int i = 0; i < tuning->ways.count; i++)
        tuning->ways.choices[i].head_radius = tuning->chosen.head_radius;
    int kept = compare(tuning, &tuning->ways, 0, (struct route){0, 360, 5, false});
    if (kept >= 0) tuning->chosen = tuning->ways.choices[kept];
    return kept >= 0;
}

/* Under `mono` nothing is dulled, so only the choices with no rear cue are left. */
static bool choose_cues(struct tuning *tuning, bool is_mono) {
    struct menu behind = {
        {{.label = "no extra cue"},
         {.label = "lower behind", .cues = {.rear_pitch = -2}},
         {.label = "much lower behind", .cues = {.rear_pitch = -5}},
         {.label = "duller behind", .cues = {.rear_cue = 1}},
         {.label = "duller and lower behind", .cues = {.rear_cue = 1, .rear_pitch = -2}}},
        is_mono ? 3 : 5};
    struct menu above = {{{.label = "no extra cue"},
                          {.label = "higher above", .cues = {.height_pitch = 3}},
                          {.label = "much higher above", .cues = {.height_pitch = 7}}},
                         3};
    tuning->test.is_pitched = true;
    say("The sound starts ahead and circles you. Keep the mildest choice with which you are sure "
        "when it is behind you.");
    int kept = compare(tuning, &behind, 0, (struct route){0, 360, 5, false});
    if (kept < 0) return false;
    tuning->chosen.cues = behind.choices[kept].cues;
    say("Now it rises, from below you to above you. Keep the mildest choice with which you can "
        "follow it.");
    kept = compare(tuning, &above, 0, (struct route){-90, 90, 3, true});
    if (kept < 0) return false;
    tuning->chosen.cues.height_pitch = above.choices[kept].cues.height_pitch;
    tuning->test.failed = !listen_through(tuning, &tuning->chosen);
    return !tuning->test.failed;
}

static int check_front(struct tuning *tuning) {
    return quiz(tuning, (const char *[]){"front", "back"}, (float[]){0, 180});
}

static bool choose_and_check(struct tuning *tuning) {
    for (;;) {
        if (!choose_way(tuning)) return false;
        say("Step 4 of 5: extra cues for behind and above.");
        if (!choose_cues(tuning, false)) return false;
        say("Step 5 of 5: front and back.");
        int score = check_front(tuning);
        if (score < 0) return false;
        if (score >= TRIALS - 1) return true;
        say("Front and back are hard to tell apart. Measured ears help, and so do "
            "the extra cues, and head tracking.");
        int again = ask_yes(tuning, "Go back and try other ears and cues?");
        if (again != 1) return again == 0;
    }
}

/* True if it saved. */
static bool offer_to_save(struct tuning *tuning) {
    if (tuning->chosen.label)
        say("You chose %s, and a head radius of %g centimetres.", tuning->chosen.label,
            tuning->chosen.head_radius * 100);
    if (ask_yes(tuning, "Save this for every game?") != 1) return false;
    struct choice saved = tuning->chosen;
    bool default_set = saved.hrtf && !*saved.hrtf;
    if (default_set) saved.hrtf = NULL;
    pinna_params *params = params_of(&saved);
    if (default_set) pinna_params_nil(params, "hrtf");
    pinna_params_bool(params, "save", 1);
    tuning->test.failed = !session_call(tuning->test.session, "profile.set", params, NULL);
    return !tuning->test.failed;
}

/* A file that the daemon refuses is left out, and is false. */
static bool add_file(struct tuning *tuning, const char *file, char path[OS_PATH_SIZE]) {
    if (!os_path_resolve(file, path)) {
        complain("%s: %s", file, strerror(errno));
        return false;
    }
    for (int i = 0; i < tuning->ways.count; i++)
        if (tuning->ways.choices[i].hrtf && strcmp(tuning->ways.choices[i].hrtf, path) == 0)
            return true;
    struct choice choice = {.label = strrchr(path, '/') + 1, .spatial = "hrtf", .hrtf = path};
    if (!listen_through(tuning, &choice)) return false;
    tuning->ways.choices[tuning->ways.count++] = choice;
    return true;
}

static bool prepare(struct tuning *tuning, struct session *session,
                    const struct arguments *arguments) {
    pinna_profile profile = PINNA_PROFILE_INIT;
    pinna_error error;
    if (!session_connect(session, REACH_OWN_SCENE) ||
        !session_check(pinna_profile_get(session->client, &profile, SESSION_TIMEOUT, &error),
                       &error))
        return false;
    tuning->is_mono = profile.mono || session->info.channels == 1;
    listening_test_open(&tuning->test, session);
    tuning->random.state = (uint64_t)time(NULL);
    tuning->ways = (struct menu){
        {{.label = "the measured ears of the KEMAR dummy head", .spatial = "hrtf", .hrtf = ""},
         {.label = "the plain head model", .spatial = "head"},
         {.label = "simple panning, for loudspeakers", .spatial = "pan"}},
        3};
    for (int i = 0; i < arguments->count; i++)
        if (!add_file(tuning, arguments->words[i], tuning->paths[i])) return false;
    if (profile.hrtf[0]) add_file(tuning, profile.hrtf, tuning->paths[MAX_FILES]);
    return listen_through(tuning, &(struct choice){.spatial = "pan"});
}

static bool run_steps(struct tuning *tuning, bool surround) {
    say("Listening test. %s Type each answer, then Enter.",
        tuning->is_mono ? "The sound is mono, so only pitch can tell you a direction."
        : surround      ? "Sit in the middle of your speakers."
                        : "Put on your headphones.");
    say("Enter alone plays the sound again, and q quits without saving.");
    if (tuning->is_mono || surround)
        return (tuning->is_mono || check_sides(tuning)) && choose_cues(tuning, tuning->is_mono) &&
               check_front(tuning) >= 0;
    say("Step 1 of 5: left and right.");
    return check_sides(tuning) && choose_head(tuning) && choose_and_check(tuning);
}

static int run(struct session *session, const struct arguments *arguments) {
    if (session->scene) {
        complain("tune uses a scene of its own: leave out --scene");
        return EXIT_USAGE;
    }
    struct tuning tuning = {0};
    if (!prepare(&tuning, session, arguments)) return EXIT_FAILED;
    interrupt_catch();
    bool saved = run_steps(&tuning, session->info.channels > 2) && offer_to_save(&tuning);
    say(saved ? "Saved." : "Nothing was changed.");
    return tuning.test.failed ? EXIT_FAILED : EXIT_DONE;
}

const struct command tune_command = {
    .name = "tune",
    .usage = "[SOFA-FILE...]",
    .summary = "find by ear the settings that place sounds best for you, and save them",
    .details =
        "A listening test of a few minutes, in plain lines that a screen reader can follow. "
        "It checks left and right, compares head sizes and sets of measured ears, offers "
        "cues of pitch and tone for what is behind and above, checks "
        "front and back, and saves your choice in the hearing profile, which holds for every "
        "game. Up to 16 SOFA files are compared beside the default set.\n"
        " pinnactl tune ~/Downloads/*.sofa",
    .max_words = MAX_FILES,
    .run = run,
};
