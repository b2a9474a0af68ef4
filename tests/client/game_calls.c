/* Every typed call, with values that test_library.py reads back over a connection of its own. */
#include "game.h"

static pinna_voice play_with_everything(pinna_client *client, pinna_sound sound) {
    pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
    options.loop = options.paused = options.muted = options.solo = options.relative = 1;
    options.loop_start = 0.25, options.loop_end = 0.5, options.offset = 0.125;
    options.bus = "steps", options.tag = "everything", options.priority = -3;
    options.volume = 0, options.pan = -0.5f, options.pitch = 0.01f, options.lowpass = 800;
    options.occlusion = 0.25f, options.reverb_send = 0.75f, options.use_geometry = 0;
    options.position = pinna_xyz(1, 2, 3), options.velocity = pinna_xyz(4, 5, 6);
    options.direction = pinna_xyz(0, 1, 0), options.box_size = pinna_xyz(7, 8, 9);
    options.cone = (pinna_cone){30, 90, 0.5f}, options.attenuation = PINNA_ATTENUATION_INVERSE;
    options.min_distance = 2, options.max_distance = 50, options.rolloff = 3;
    options.min_gain = 0.125f, options.doppler = 2;
    options.highpass = 70, options.spread = 0.5f, options.size_spreads = 1,
    options.near_distance = 3;
    return pinna_play(client, sound, &options);
}

static void set_everything(pinna_client *client, pinna_voice voice) {
    OK(pinna_voice_set_loop(client, voice, 1));
    OK(pinna_voice_set_paused(client, voice, 1));
    OK(pinna_voice_set_muted(client, voice, 1));
    OK(pinna_voice_set_solo(client, voice, 1));
    OK(pinna_voice_set_relative(client, voice, 1));
    OK(pinna_voice_set_loop_range(client, voice, 0.25, 0.5));
    OK(pinna_voice_seek(client, voice, 0.125));
    OK(pinna_voice_set_bus(client, voice, "steps"));
    OK(pinna_voice_set_priority(client, voice, -3));
    OK(pinna_voice_set_volume(client, voice, 0, 1));
    OK(pinna_voice_set_pan(client, voice, -0.5f, 0));
    OK(pinna_voice_set_pitch(client, voice, 0.01f, 0));
    OK(pinna_voice_set_lowpass(client, voice, 800));
    OK(pinna_voice_set_occlusion(client, voice, 0.25f));
    OK(pinna_voice_set_reverb_send(client, voice, 0.75f));
    OK(pinna_voice_set_use_geometry(client, voice, 0));
    OK(pinna_voice_move(client, voice, pinna_xyz(9, 9, 9)));
    OK(pinna_voice_set_velocity(client, voice, pinna_xyz(4, 5, 6)));
    OK(pinna_voice_jump(client, voice, pinna_xyz(1, 2, 3)));
    OK(pinna_voice_set_direction(client, voice, pinna_xyz(0, 1, 0)));
    OK(pinna_voice_set_box_size(client, voice, pinna_xyz(7, 8, 9)));
    OK(pinna_voice_set_cone(client, voice, (pinna_cone){30, 90, 0.5f}));
    OK(pinna_voice_set_attenuation(client, voice, PINNA_ATTENUATION_INVERSE));
    OK(pinna_voice_set_distances(client, voice, 2, 50));
    OK(pinna_voice_set_rolloff(client, voice, 3));
    OK(pinna_voice_set_min_gain(client, voice, 1));
    OK(pinna_voice_fade(client, voice, "min_gain", 0.125f, 1));
    OK(pinna_voice_set_highpass(client, voice, 70));
    OK(pinna_voice_set_spread(client, voice, 0.5f, 1));
    OK(pinna_voice_set_size_spreads(client, voice, 1));
    OK(pinna_voice_set_near_distance(client, voice, 3));
    OK(pinna_voice_set_doppler(client, voice, 2));
}

static void set_effects(pinna_client *client) {
    pinna_effect effects[4];
    for (int i = 0; i < 4; i++) pinna_effect_init(&effects[i], sizeof *effects);
    effects[0].shape = PINNA_EQ_NOTCH, effects[0].q = 2;
    effects[1].type = PINNA_EFFECT_COMPRESSOR, effects[1].sidechain = "dialogue";
    effects[2].type = PINNA_EFFECT_CHORUS, effects[2].waveform = PINNA_WAVEFORM_TRIANGLE;
    effects[3].type = PINNA_EFFECT_CONVOLUTION, effects[3].dry = 0.5f;
    effects[3].sound = pinna_sound_load_pcm(client, &(float){1}, 1, 48000, 1, NULL);
    OK(pinna_bus_set_effects(client, "steps", effects, 4, 0));
    OK(pinna_scene_set_effects(client, effects, 1, 0.5f));
    OK(pinna_sound_free(client, effects[3].sound));
}

static void set_buses(pinna_client *client, const pinna_reverb *reverb) {
    OK(pinna_bus_create(client, "steps", "music"));
    OK(pinna_bus_set_parent(client, "steps", "effects"));
    OK(pinna_bus_set_volume(client, "steps", 0.5f, 0));
    OK(pinna_bus_set_muted(client, "steps", 1));
    OK(pinna_bus_set_solo(client, "steps", 1));
    OK(pinna_bus_set_paused(client, "steps", 1));
    OK(pinna_bus_set_lowpass(client, "steps", 500));
    OK(pinna_bus_set_reverb(client, "steps", NULL));
    OK(pinna_bus_fade_reverb(client, "steps", reverb, 1));
    OK(pinna_bus_set_echo(client, "steps", 0.5f, 0.25f, 1));
    OK(pinna_bus_fade(client, "steps", "echo.wet", 0.75f, 1));
    const char *const voices[] = {"dialogue", "effects"};
    OK(pinna_bus_set_duck_by(client, "steps", voices, 2, 0.5f, 1, 0.75f, 1));
    OK(pinna_bus_set_duck_scenes(client, "steps", 1, 1, 2, 3));
    OK(pinna_bus_set_duck(client, "steps", "dialogue", 0.5f, 0.125f, 2));
    OK(pinna_bus_set_highpass(client, "steps", 50));
    set_effects(client);
    OK(pinna_bus_create(client, "gone", NULL));
    OK(pinna_bus_free(client, "gone"));
}

static void set_scene(pinna_client *client, const pinna_reverb *reverb) {
    OK(pinna_scene_set_volume(client, 0.5f, 0));
    OK(pinna_scene_set_paused(client, 1));
    OK(pinna_scene_set_max_voices(client, 77));
    OK(pinna_scene_set_quality(client, PINNA_QUALITY_FAST));
    OK(pinna_scene_set_doppler(client, 1));
    OK(pinna_scene_fade(client, "doppler", 2, 1));
    OK(pinna_scene_set_speed_of_sound(client, 1500));
    OK(pinna_scene_set_meters_per_unit(client, 0.25f));
    OK(pinna_scene_set_handedness(client, PINNA_LEFT_HANDED));
    OK(pinna_scene_set_spatial(client, PINNA_SPATIAL_HEAD));
    OK(pinna_scene_set_head_radius(client, 0.125f));
    OK(pinna_scene_set_hrtf(client, NULL));
    OK(pinna_scene_set_rear_cue(client, 0.75f));
    pinna_reverb earlier = PINNA_REVERB_INIT;
    earlier.width = 0, earlier.preset = "cave";
    OK(pinna_scene_set_reverb(client, &earlier));
    OK(pinna_scene_fade_reverb(client, reverb, 1));
    pinna_zone zones[2] = {PINNA_ZONE_INIT, PINNA_ZONE_INIT};
    zones[0].radius = 4, zones[0].reverb = reverb;
    zones[1].box_size = pinna_xyz(1, 2, 3), zones[1].center = pinna_xyz(9, 0, 0);
    zones[1].priority = 2;
    OK(pinna_scene_set_zones(client, zones, 2));
    pinna_acoustics acoustics = PINNA_ACOUSTICS_INIT;
    acoustics.model = PINNA_ACOUSTICS_WALLS, acoustics.order = 1, acoustics.air = 0;
    OK(pinna_scene_set_acoustics(client, &acoustics));
    OK(pinna_listener_jump(client, pinna_xyz(1, 2, 3), pinna_xyz(1, 0, 0), pinna_xyz(0, 0, 1),
                           pinna_xyz(4, 5, 6)));
}

static void set_profile(pinna_client *client) {
    pinna_profile profile = PINNA_PROFILE_INIT;
    OK(pinna_profile_get(client, &profile, PATIENCE, &error));
    profile.balance = 0.5f, profile.spatial = PINNA_SPATIAL_HEAD, profile.ceiling = -6;
    OK(pinna_profile_set(client, &profile, 0, PATIENCE, &error));
    OK(pinna_head_set(client, 0, 1, 0, 0));
}

void scenario_settings(void) {
    pinna_client *client = connect_to("game", PINNA_START_NEVER);
    pinna_reverb reverb = PINNA_REVERB_INIT;
    reverb.wet = 0.25f, reverb.decay = 2;
    set_buses(client, &reverb);
    set_scene(client, &reverb);
    set_profile(client);
    pinna_sound tone = pinna_sound_load_tone(client, 440, 1, NULL);
    pinna_voice played = play_with_everything(client, tone), set = pinna_play(client, tone, NULL);
    pinna_voice plain = pinna_play_3d(client, tone, pinna_xyz(1, 1, 1));
    set_everything(client, set);
    OK(pinna_voice_move(client, plain, pinna_xyz(2, 2, 2)));
    OK(pinna_voice_reset(client, plain, "position"));

    pinna_emitter emitter = pinna_emitter_create(client, pinna_xyz(0, 0, 0));
    OK(pinna_emitter_jump(client, emitter, pinna_xyz(1, 2, 3)));
    OK(pinna_emitter_set_velocity(client, emitter, pinna_xyz(4, 5, 6)));
    OK(pinna_emitter_set_direction(client, emitter, pinna_xyz(0, 1, 0)));
    OK(pinna_emitter_set_occlusion(client, emitter, 1));
    OK(pinna_emitter_fade(client, emitter, "occlusion", 0.5f, 1));
    OK(pinna_emitter_set_parameter(client, emitter, "rpm", 900));
    OK(pinna_voice_set_emitter(client, play_loop(client, tone), emitter));
    settle(client);

    pinna_voice_info info = PINNA_VOICE_INFO_INIT;
    OK(pinna_voice_get(client, played, &info, PATIENCE, &error));
    CHECK(info.state == PINNA_VOICE_PAUSED && info.loop && info.pan == -0.5f &&
          info.position.z == 3);
    char text[24];
    OK(pinna_voice_explain(client, played, text, sizeof text, PATIENCE, &error));
    CHECK(strlen(text) == sizeof text - 1);
    pause_at("set", (uint64_t[]){played.id, set.id, plain.id, emitter.id, 0});
    pinna_disconnect(client);
}

static void check_geometry(pinna_client *client) {
    pinna_material materials[2] = {PINNA_MATERIAL_INIT, PINNA_MATERIAL_INIT};
    materials[0].name = "wood";
    for (int band = 0; band < PINNA_BANDS; band++) materials[1].absorption[band] = 0.25f;
    pinna_mesh_options options = PINNA_MESH_OPTIONS_INIT;
    options.materials = materials, options.material_count = 2;
    options.triangle_materials = (const uint32_t[]){0, 1};
    const pinna_vec3 corners[] = {{-9, -1, -9}, {9, -1, -9}, {9, -1, 9}, {-9, -1, 9}};
    pinna_mesh_add(client, corners, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2, &options);
    settle(client);
    pinna_vec3 source = {0, 0, -2}, listener = {0, 0, 0};
    pinna_probe probe = PINNA_PROBE_INIT;
    pinna_path paths[2];
    OK(pinna_acoustics_probe(client, source, listener, &probe, paths, 2, PATIENCE, &error));
    CHECK(probe.direct_visible && probe.path_count == 2 && paths[1].order == 1);
    CHECK(fabsf(paths[1].length - sqrtf(8)) < 0.001f && paths[1].direction.y < -0.7f);

    options = (pinna_mesh_options)PINNA_MESH_OPTIONS_INIT;
    options.material = "concrete";
    pinna_mesh wall =
        pinna_mesh_add_box(client, pinna_xyz(0, 0, -1), pinna_xyz(2, 4, 0.2f), &options);
    OK(pinna_acoustics_probe(client, source, listener, &probe, NULL, 0, PATIENCE, &error));
    CHECK(!probe.direct_visible && probe.walls == 1 && probe.diffracted.length > 2);
    OK(pinna_mesh_set_transform(client, wall,
                                (const float[16]){1, [5] = 1, [10] = 1, [12] = 5, [15] = 1}));
    OK(pinna_acoustics_probe(client, source, listener, &probe, NULL, 0, PATIENCE, &error));
    CHECK(probe.direct_visible);
    OK(pinna_mesh_set_enabled(client, wall, 0));
    OK(pinna_mesh_free(client, wall));
}

void scenario_groups(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_sound_options sound = PINNA_SOUND_OPTIONS_INIT;
    pinna_play_options play = PINNA_PLAY_OPTIONS_INIT;
    pinna_mesh_options mesh = PINNA_MESH_OPTIONS_INIT;
    pinna_record_options record = PINNA_RECORD_OPTIONS_INIT;
    sound.group = play.group = mesh.group = record.group = "cave";
    pinna_recording recording;
    OK(pinna_record_start(client, NULL, &record, &recording, PATIENCE, &error));
    pinna_sound tone = pinna_sound_load_tone(client, 375, 9, &sound);
    pinna_voice_set_pan(client, pinna_play(client, tone, NULL), 1, 0);
    play.pan = -1;
    pinna_play(client, tone, &play);
    pinna_vec3 one = pinna_xyz(1, 1, 1);
    const struct {
        const char *getter;
        uint64_t handle;
    } made[] = {{"sound.get", tone.id},
                {"record.get", recording.id},
                {"geometry.get", pinna_mesh_add_box(client, one, one, &mesh).id},
                {"emitter.get", pinna_emitter_create_in(client, "cave", one).id},
                {"feed.get", pinna_feed_open_in(client, "cave", RATE, 1, 1).id}};
    settle(client);
    OK(pinna_group_free(client, "cave", 0.01f));
    double level[2];
    listen_to(client, 8, level);
    CHECK(level[0] == 0 && level[1] > 0.3);
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) {
        pinna_params *params = pinna_params_new();
        pinna_params_integer(params, "handle", (int64_t)made[i].handle);
        CHECK(pinna_call(client, made[i].getter, params, NULL, PATIENCE, NULL) ==
              PINNA_STALE_HANDLE);
        pinna_params_free(params);
    }
    pinna_disconnect(client);
}

void scenario_world(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_sound tone = pinna_sound_load_tone(client, 375, 1, NULL);
    pinna_play_options voice = PINNA_PLAY_OPTIONS_INIT;
    voice.pan = 1, voice.volume = 0.5f;
    pinna_cue_options options = PINNA_CUE_OPTIONS_INIT;
    options.voice = &voice, options.volume_low = options.volume_high = 0.5f;
    options.pick = PINNA_PICK_SEQUENCE, options.seed = 0, options.max_instances = 1;
    OK(pinna_cue_define(client, "knock", &tone, 1, &options));
    voice = (pinna_play_options)PINNA_PLAY_OPTIONS_INIT;
    voice.volume = 2;
    pinna_voice first = pinna_cue_play(client, "knock", &voice);
    double level[2];
    listen_to(client, 4, level);
    CHECK(level[0] < 1e-6 && fabs(level[1] - 0.25 / sqrt(2)) < 0.001);

    pinna_contact_rule rule = PINNA_CONTACT_RULE_INIT;
    rule.impact = "knock", rule.min_impulse = 1, rule.full_impulse = 2;
    OK(pinna_contact_define(client, "wood", "*", &rule));
    pinna_contact point = {{1, 2}, {1, 0}, {-1, 0, 0}, -0.01f, 5, 0, 0};
    OK(pinna_report_contacts(client, &point, 1, (const char *const[]){"wood", "stone"}, 2));
    listen_to(client, 8, level);
    CHECK(level[0] > 0.05 && level[1] < 1e-3);
    pinna_event ended = await_event(client, PINNA_EVENT_VOICE_ENDED);
    CHECK(ended.handle == first.id && ended.reason == PINNA_ENDED_STOLEN);
    OK(pinna_stop_all(client, NULL, 0));

    OK(pinna_bank_load(client, "bank.json", 0, PATIENCE, &error));
    pinna_emitter emitter = pinna_emitter_create(client, pinna_xyz(1, 0, 0));
    voice.emitter = emitter, voice.loop = 1;
    pinna_cue_play(client, "door", &voice);
    listen_to(client, 8, level);
    CHECK(level[0] < 1e-3 && level[1] > 0.1);
    OK(pinna_emitter_free(client, emitter, 0));
    OK(pinna_bank_free(client, "bank.json"));
    listen_to(client, 8, level);
    CHECK(level[1] == 0);
    check_geometry(client);
    settle(client);
    pinna_disconnect(client);
}

/* The test speaks into the card's microphone. */
void scenario_devices(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_device devices[32] = {PINNA_DEVICE_INIT};
    uint32_t count;
    OK(pinna_device_list(client, devices, 32, &count, PATIENCE, &error));
    int found = 0;
    for (uint32_t i = 0; i < count && i < 32; i++)
        found += strcmp(devices[i].id, devices[i].input ? "mic" : "headphones") == 0 &&
                 devices[i].channels > 0;
    CHECK(found == 2);
    OK(pinna_device_use(client, "headphones", PATIENCE, &error));
    CHECK(pinna_device_use(client, "no such thing", PATIENCE, &error) != PINNA_OK);
    OK(pinna_device_close(client, PATIENCE, &error));

    pinna_capture capture;
    OK(pinna_capture_open(client, NULL, &capture, PATIENCE, &error));
    pause_at("listening", NULL);
    float pcm[BLOCK] = {0};
    pinna_capture_info info = PINNA_CAPTURE_INFO_INIT;
    while (!info.frames || fabsf(pcm[info.frames - 1] - 0.25f) > 0.01f) {
        if (!info.buffered) pinna_wait_event(client, &(pinna_event)PINNA_EVENT_INIT, NULL, 0.01);
        OK(pinna_capture_read(client, capture, pcm, BLOCK, 1, &info, PATIENCE, &error));
    }
    CHECK(play_loop(client, pinna_capture_sound(capture)).id);
    OK(pinna_capture_close(client, capture));
    settle(client);
    pinna_disconnect(client);
}

void scenario_any_call(void) {
    pinna_client *client = connect_to(NULL, PINNA_START_NEVER);
    pinna_params *params = pinna_params_new();
    pinna_params_text(params, "name", "music");
    uint32_t request = pinna_request(client, "bus.get", params);
    pinna_params_begin_map(params, "duck");
    pinna_params_number(params, "volume", 0.5);
    CHECK(pinna_notify(client, "bus.set", params) == PINNA_INVALID);
    pinna_params_end(params);
    OK(pinna_notify(client, "bus.set", params));
    CHECK(pinna_call(client, "bus.sat", params, NULL, PATIENCE, &error) == PINNA_UNKNOWN_METHOD);
    CHECK(strstr(error.message, "bus.sat") &&
          strcmp(pinna_status_name(error.code), "unknown_method") == 0);
    pinna_params_free(params);

    pinna_event event = PINNA_EVENT_INIT;
    pinna_reply *reply = NULL;
    while (event.type != PINNA_EVENT_REPLY) {
        pinna_reply_free(reply);
        CHECK(pinna_wait_event(client, &event, &reply, PATIENCE));
    }
    CHECK(event.count == request && pinna_reply_number(reply, "duck.volume", 0) == 0.25);
    pinna_reply_free(reply);

    OK(pinna_call(client, "bus.list", NULL, &reply, PATIENCE, &error));
    char name[4];
    CHECK(pinna_reply_count(reply, "buses") == 3 &&
          pinna_reply_number(reply, "buses.0.duck.volume", 0) == 0.5);
    CHECK(pinna_reply_text(reply, "buses.0.name", name, sizeof name) == 5 &&
          strcmp(name, "mus") == 0);
    CHECK(pinna_reply_integer(reply, "buses.3.voices", -1) == -1);
    pinna_reply_free(reply);

    params = pinna_params_from_msgpack("\xdd\xff\xff\xff\xff", 5);
    CHECK(pinna_call(client, "stats", params, NULL, PATIENCE, &error) == PINNA_INVALID);
    pinna_params_free(params);
    pinna_emitter emitter = {pinna_take_handle(client)};
    params = pinna_params_new();
    pinna_params_integer(params, "handle", (int64_t)emitter.id);
    OK(pinna_notify(client, "emitter.create", params));
    OK(pinna_call(client, "emitter.get", params, NULL, PATIENCE, &error));
    pinna_params_free(params);
    pinna_disconnect(client);
}
