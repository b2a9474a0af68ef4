/* The load is an input here, so that nothing depends on the machine's speed. */
#include "dsp/samples.h"
#include "mix/buses/bus.h"
#include "mix/core/scene_state.h"
#include "mix/readback.h"
#include "unit.h"

enum { RATE = 48000, BLOCK = 256, HEAVY_VOICES = 400, LIGHT_VOICES = 50 };

struct rig {
    struct mixer *mixer;
    struct samples *ones;
    struct mix_scene *heavy_scene;
    struct mix_voice *heavy[HEAVY_VOICES], *light[LIGHT_VOICES];
    float last, largest_step;
};

static struct mix_voice *play(struct rig *rig, struct mix_scene *scene, float volume,
                              int priority) {
    struct voice_properties properties = voice_defaults;
    properties.loop = true, properties.volume = volume, properties.priority = priority;
    struct voice_source source = {.samples = rig->ones, .rate = RATE, .channels = 1};
    return command_play(scene, &properties, &(struct voice_start){.source = &source});
}

/* Each heavy voice is louder than the last; the first has priority. The light ones are quietest. */
static void set_up(struct rig *rig) {
    *rig =
        (struct rig){.mixer = mixer_create(&(struct mixer_options){
                         .rate = RATE, .block = BLOCK, .layout = LAYOUT_MONO, .simd = simd_best()}),
                     .ones = samples_create(1000, 1, RATE)};
    for (int i = 0; i < 1000; i++) rig->ones->data[i] = 1;
    struct mix_scene *heavy = rig->heavy_scene = command_create_scene(rig->mixer);
    struct mix_scene *light = command_create_scene(rig->mixer);
    for (int i = 0; i < HEAVY_VOICES; i++)
        rig->heavy[i] = play(rig, heavy, 2e-4f * powf(1.01f, (float)i), i == 0);
    for (int i = 0; i < LIGHT_VOICES; i++) rig->light[i] = play(rig, light, 1e-4f, -5);
    commands_publish(rig->mixer);
}

static void tear_down(struct rig *rig) {
    mixer_destroy(rig->mixer);
    samples_free(rig->ones);
}

/* On a machine that can just mix `capacity` voices. */
static struct mixer_meters run(struct rig *rig, int blocks, float capacity) {
    float output[BLOCK];
    for (int block = 0; block < blocks; block++) {
        mixer_render(rig->mixer, output);
        mixer_report_load(rig->mixer, (float)mixer_read_meters(rig->mixer).audible / capacity);
        for (int i = 0; i < BLOCK; rig->last = output[i++])
            if (rig->last > 0)
                rig->largest_step = fmaxf(rig->largest_step, fabsf(output[i] - rig->last));
    }
    return mixer_read_meters(rig->mixer);
}

START_TEST(the_least_important_voices_of_the_heaviest_scene_go_and_come_back) {
    struct rig rig;
    set_up(&rig);
    ck_assert_int_eq(run(&rig, 50, 1000).shed, 0);
    float whole = rig.last;

    struct mixer_meters meters = run(&rig, 100, 250);
    ck_assert_int_le(meters.audible, 250 * 0.85);
    ck_assert_int_ge(meters.audible, 250 * 0.5);
    ck_assert_int_eq(meters.audible + meters.shed, HEAVY_VOICES + LIGHT_VOICES);
    for (int i = 0; i < HEAVY_VOICES; i++)
        ck_assert_int_eq(voice_read(rig.heavy[i]).shed, i > 0 && i <= meters.shed);
    for (int i = 0; i < LIGHT_VOICES; i++) ck_assert(voice_read(rig.light[i]).audible);

    ck_assert_int_eq(run(&rig, 200, 1000).shed, 0);
    ck_assert_float_eq(rig.last, whole);
    ck_assert_float_lt(rig.largest_step, whole / 40);
    ck_assert_int_eq(voice_read(rig.heavy[1]).frame, voice_read(rig.heavy[0]).frame);
    tear_down(&rig);
}
END_TEST

START_TEST(while_the_quota_is_full_only_an_important_newcomer_is_heard) {
    struct rig rig;
    set_up(&rig);
    run(&rig, 100, 250);
    struct mix_voice *faint = play(&rig, rig.heavy_scene, 1e-4f, 0);
    struct mix_voice *beacon = play(&rig, rig.heavy_scene, 1e-4f, 1);
    commands_publish(rig.mixer);
    run(&rig, 1, 250);
    ck_assert(voice_read(faint).shed && !voice_read(faint).audible);
    ck_assert(voice_read(beacon).audible);
    tear_down(&rig);
}
END_TEST

START_TEST(one_long_stall_sheds_nothing) {
    struct rig rig;
    set_up(&rig);
    for (int stall = 0; stall < 10; stall++) {
        run(&rig, 20, 1000);
        ck_assert_int_eq(run(&rig, 1, 1).shed, 0);
    }
    tear_down(&rig);
}
END_TEST

enum { ECHOES = 20 };

/* Beside the light voices, a scene of buses that each make an echo of one voice. */
static void set_up_echoes(struct rig *rig) {
    set_up(rig);
    command_free_scene(rig->heavy_scene);
    rig->heavy_scene = command_create_scene(rig->mixer);
    struct bus_properties bus = bus_defaults;
    bus.echo = (struct echo_settings){.delay = 0.01f, .feedback = 0.5f, .wet = 1, .dry = 1};
    struct voice_source source = {.samples = rig->ones, .rate = RATE, .channels = 1};
    for (int i = 0; i < ECHOES; i++) {
        struct voice_properties voice = voice_defaults;
        voice.loop = true, voice.volume = 0.01f;
        voice.bus = command_create_bus(rig->heavy_scene, &bus);
        command_play(rig->heavy_scene, &voice, &(struct voice_start){.source = &source});
    }
    commands_publish(rig->mixer);
}

/* In place of the measured costs, each of the heavy scene's running echoes takes `per_echo` of a
 * block's time, and what cannot be shed takes `rest`. */
static struct scene_reading run_echoes(struct rig *rig, int blocks, float per_echo, float rest) {
    float output[BLOCK];
    struct mix_scene *heavy = rig->heavy_scene;
    for (int block = 0; block < blocks; block++) {
        mixer_render(rig->mixer, output);
        float effects = per_echo * (float)(ECHOES - scene_read(heavy).shed_buses);
        float load = 0.02f + (heavy->quota.skips_block ? 0 : effects + rest);
        LIST_EACH(link, &rig->mixer->scenes) {
            CONTAINER_OF(link, struct mix_scene, link)->cost =
                (struct scene_cost){.parts[COST_VOICES].last = 10};
        }
        LIST_EACH(link, &heavy->buses)
        CONTAINER_OF(link, struct mix_bus, in_scene)->bypass.ticks = 1;
        heavy->cost.parts[COST_EFFECTS].last = 1000 * effects;
        heavy->cost.parts[COST_REST].last = 1000 * rest;
        rig->mixer->meter.total.last = 1000 * load;
        mixer_report_load(rig->mixer, load);
        for (int i = 0; i < BLOCK; rig->last = output[i++])
            rig->largest_step = fmaxf(rig->largest_step, fabsf(output[i] - rig->last));
    }
    for (int i = 0; i < LIGHT_VOICES; i++) ck_assert(voice_read(rig->light[i]).audible);
    return scene_read(heavy);
}

START_TEST(costly_effects_are_bypassed_and_come_back_without_a_click) {
    struct rig rig;
    set_up_echoes(&rig);
    ck_assert_int_eq(run_echoes(&rig, 100, 0.01f, 0).shed_buses, 0);
    float whole = rig.last, light = LIGHT_VOICES * 1e-4f, dry = ECHOES * 0.01f;
    rig.largest_step = 0;

    struct scene_reading heavy = run_echoes(&rig, 300, 0.08f, 0);
    ck_assert_int_ge(heavy.shed_buses, 10);
    ck_assert_int_lt(heavy.shed_buses, ECHOES);
    ck_assert_int_eq(heavy.audible, ECHOES);
    float echoes = (whole - light - dry) * (float)(ECHOES - heavy.shed_buses) / ECHOES;
    ck_assert_float_eq_tol(rig.last, light + dry + echoes, 1e-3f);

    ck_assert_int_eq(run_echoes(&rig, 1000, 0.01f, 0).shed_buses, 0);
    ck_assert_float_eq_tol(rig.last, whole, 1e-3f);
    ck_assert_float_lt(rig.largest_step, whole / 10);
    tear_down(&rig);
}
END_TEST

START_TEST(a_scene_with_nothing_to_shed_is_suspended_until_it_fits) {
    struct rig rig;
    set_up_echoes(&rig);
    run_echoes(&rig, 100, 0, 0.1f);
    float whole = rig.last;
    ck_assert(run_echoes(&rig, 300, 0, 1.5f).suspended);
    ck_assert_float_eq_tol(rig.last, LIGHT_VOICES * 1e-4f, 1e-6f);
    ck_assert(!run_echoes(&rig, 1000, 0, 0.1f).suspended);
    ck_assert_float_eq_tol(rig.last, whole, 1e-3f);
    tear_down(&rig);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_least_important_voices_of_the_heaviest_scene_go_and_come_back);
    tcase_add_test(tests, while_the_quota_is_full_only_an_important_newcomer_is_heard);
    tcase_add_test(tests, one_long_stall_sheds_nothing);
    tcase_add_test(tests, costly_effects_are_bypassed_and_come_back_without_a_click);
    tcase_add_test(tests, a_scene_with_nothing_to_shed_is_suspended_until_it_fits);
}
