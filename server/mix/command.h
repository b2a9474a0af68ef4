/* All that crosses to the audio thread, and all that comes back. For the control thread alone.
 *
 * Each function here adds a command to the open list. commands_publish hands the list over, and the
 * mixer applies all of it, in order, at the start of one block. Commands then travel back, and
 * commands_collect frees them and whatever they replaced. The mixer owns each object's audio half:
 * forget a scene, bus or emitter once you have freed it, and a voice once its end is collected.
 * Until then any command on a voice is harmless, even if it has in fact ended.
 *
 * A function that returns false or NULL has run out of memory and has changed nothing. Stopping and
 * freeing cannot fail. `at` is a frame of mixer time; one in the past, such as AT_ONCE, means now.
 * `fade` is seconds; with 0 a change is as quick as it can be without a click. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "mix/hearing_settings.h"
#include "mix/mixer.h"
#include "mix/properties.h"

struct mix_queue;
struct mix_scene;
struct mix_voice;
struct playlist_view;
struct ring;
struct samples;
struct stream;

enum { AT_ONCE = 0 };

/* ---- Lists ---- */

/* Returns the list's number, or the last one's if there was nothing to publish. */
uint64_t commands_publish(struct mixer *mixer);

/* The number of the last list that has been applied. What it caused can then be collected. */
uint64_t commands_applied(const struct mixer *mixer);

/* How a volume moves in a fade. A JOINING change of a voice's volume or pitch takes no less time
 * than a fade that is under way has left, and keeps that fade's curve. */
enum fade_curve { FADE_LINEAR, FADE_EQUAL_POWER, FADE_JOINING };

/* For the `fade` of the commands that follow. Set it back to FADE_LINEAR after them. */
void commands_set_fade_curve(struct mixer *mixer, enum fade_curve curve);
enum fade_curve commands_fade_curve(const struct mixer *mixer);

enum end_reason { END_FINISHED, END_STOPPED, END_STOLEN, END_REFUSED, END_FAILED };

struct voice_end {
    void *owner; /* as given to command_play */
    enum end_reason reason;
    uint64_t time;      /* the frame after its last */
    bool only_progress; /* it has not ended, but has news for voice_take_progress */
};

/* Frees what has come back, up to the next voice that has ended or has news; false when there is
 * none. Each voice ends exactly once, and the mixer has then let go of its source. */
bool commands_collect(struct mixer *mixer, struct voice_end *end);

/* How many commands have yet to come back: in all, and of one scene (to cap what it schedules). */
size_t commands_outstanding(const struct mixer *mixer);
size_t commands_outstanding_in(const struct mix_scene *scene);

/* ---- Scenes ---- */

/* A new scene has scene_defaults and listener_defaults. */
struct mix_scene *command_create_scene(struct mixer *mixer);
bool command_set_scene(struct mix_scene *scene, const struct scene_properties *properties,
                       property_mask changed, float fade, uint64_t at);
bool command_set_listener(struct mix_scene *scene, const struct listener_properties *properties,
                          property_mask changed, uint64_t at);

/* If it succeeds, it takes over the settings' reference to their HRTF. */
bool command_set_binaural(struct mix_scene *scene, const struct binaural_settings *settings,
                          float fade, uint64_t at);

/* Fades it out, ends its voices as END_STOPPED, detaches its output captures, and frees its buses
 * and emitters. */
void command_free_scene(struct mix_scene *scene);

/* How many other scenes the scene's game has. In an overload they split one share of the time. */
void mix_scene_set_siblings(struct mix_scene *scene, int siblings);

/* ---- Buses ---- */

struct mix_bus *command_create_bus(struct mix_scene *scene,
                                   const struct bus_properties *properties);
bool command_set_bus(struct mix_bus *bus, const struct bus_properties *properties,
                     property_mask changed, float fade, uint64_t at);

/* What a bus does to every other scene while it sounds. Times are in seconds. */
struct scene_duck_settings {
    float depth; /* 1 less the gain that they sink to; 0 is off */
    float attack, hold, release;
};

bool command_duck_scenes(struct mix_bus *bus, struct scene_duck_settings settings);

/* Drops the echoes and the travelling sound that a pause holds under a bus, or with NULL anywhere
 * in the scene. Out of memory, it does nothing. */
void command_drop_held(struct mix_scene *scene, struct mix_bus *bus, uint64_t at);

/* Moves the clock of a bus that has a tempo. */
bool command_set_beat(struct mix_bus *bus, double beat, uint64_t at);

/* Any voices and buses that are still on it move to its parent. */
void command_free_bus(struct mix_bus *bus);

/* ---- Emitters ---- */

/* An emitter that is moved with no POSE_VELOCITY derives one, and rests after 0.25 s unmoved. */
struct mix_emitter *command_create_emitter(struct mix_scene *scene,
                                           const struct emitter_properties *properties);
bool command_set_emitter(struct mix_emitter *emitter, const struct emitter_properties *properties,
                         property_mask changed, float fade, uint64_t at);

/* Its voices stay where it stood, at rest. Stopping its loops is the caller's part. */
void command_free_emitter(struct mix_emitter *emitter);

/* ---- Voices ---- */

/* What a voice reads: one of `samples` and `stream`, which must outlive the voice. */
struct voice_source {
    const struct samples *samples;
    struct stream *stream;
    int rate, channels;
    uint32_t speakers;            /* a WAV channel mask; 0 is the usual order */
    bool is_field;                /* the channels are first-order AmbiX, and have no speakers */
    int64_t loop_start, loop_end; /* the source's own points in frames; an end of 0 is its length */
};

#define QUANTUM_BAR (-1.0)

/* The first boundary from frame `at` on, by the nearest clock at or above the voice's bus. With no
 * such clock, it is `at` itself. */
struct beat_timing {
    uint64_t at;
    double quantum; /* the beats between boundaries, or QUANTUM_BAR */
};

/* Voices that play one after another. Free a queue once the ends of all its voices are collected.
 */
struct mix_queue *mix_queue_create(void);
void mix_queue_free(struct mix_queue *queue);

/* A voice waits for its source, `at`, `after` and its turn, then for a boundary, then for `delay`,
 * which stands still in a pause, and last for `sync_with` to have started. */
struct voice_start {
    void *owner;
    const struct voice_source *source; /* copied; NULL until command_give_source */
    bool awaits_stream;                /* the source that is to come is a streamed file */
    struct mix_voice *or_after;        /* what `after` waited for, in case it has been stopped */
    struct mix_voice *after;           /* of the same scene, or NULL */
    uint64_t at;
    struct mix_queue *queue;     /* or NULL */
    uint64_t turn;               /* in that; voices with the same one play together */
    double quantum;              /* as in struct beat_timing, or 0 */
    struct mix_voice *sync_with; /* whose playhead `offset` counts from, or NULL */
    double delay, offset;        /* seconds */
    float fade_in;
    bool fades_in_by_power; /* with FADE_EQUAL_POWER */
};

struct mix_voice *command_play(struct mix_scene *scene, const struct voice_properties *properties,
                               const struct voice_start *start);

/* Once, for a voice that was played with none. */
bool command_give_source(struct mix_voice *voice, const struct voice_source *source);
bool command_set_voice(struct mix_voice *voice, const struct voice_properties *properties,
                       property_mask changed, float fade, uint64_t at);

/* Has the voice report its start, its loops, and each of `markers`: frames of its sound, in order.
 * Send it in the same list as the voice's source. */
bool command_report_progress(struct mix_voice *voice, const int64_t *markers, size_t count);

bool command_seek(struct mix_voice *voice, double seconds, uint64_t at);

/* A voice that is paused, or has not started, ends within 5 ms whatever the fade. A later pause
 * holds the fade. Whatever was making the voice louder stops where it is. A later stop can only
 * bring the end nearer. */
void command_stop(struct mix_voice *voice, enum end_reason reason, float fade, uint64_t at);

/* Comes back once, on the control thread, with the frame on which its command took effect. The
 * frame means nothing if the voice ended first. */
struct command_receipt {
    void (*returned)(struct command_receipt *receipt, uint64_t time);
};

/* The same three, on a boundary. */
bool command_set_voice_on_beat(struct mix_voice *voice, const struct voice_properties *properties,
                               property_mask changed, float fade, struct beat_timing timing,
                               struct command_receipt *receipt);
bool command_seek_on_beat(struct mix_voice *voice, double seconds, struct beat_timing timing);
bool command_stop_on_beat(struct mix_voice *voice, enum end_reason reason, float fade,
                          struct beat_timing timing);

/* Replaces a voice's sends, of which there are at most VOICE_MAX_SENDS. With a quantum of 0, it
 * does not wait for a boundary. */
bool command_set_sends(struct mix_voice *voice, const struct send_settings *sends, int count,
                       float fade, struct beat_timing timing);

/* Overwrites the view that a playlist's voices read. */
bool command_set_playlist(struct mixer *mixer, struct playlist_view *heard,
                          const struct playlist_view *wanted, struct command_receipt *receipt);

/* Calls stream_skip_cleared, for a feed that no voice may be playing. The stream must last until
 * `done` is called, on the control thread. */
bool command_skip_cleared(struct mixer *mixer, struct stream *stream, void (*done)(void *context),
                          void *context);

/* ---- Transforms ---- */

/* Maps one sender's timestamps to mixer time. Keep one for each client, zeroed at first. */
struct game_clock {
    double last_timestamp, last_time;
    bool known;
};

/* The mixer time, in frames, that `timestamp` (seconds) stands for, given that it arrives now. */
double game_clock_map(struct game_clock *clock, const struct mixer *mixer, double timestamp);

enum { TRANSFORM_EMITTER = 1 << 4 };

struct transform {
    union {
        struct mix_voice *voice;
        struct mix_emitter *emitter; /* with TRANSFORM_EMITTER */
    };
    struct pose pose; /* finite; POSE_POSITION makes a voice positional */
    uint32_t flags;   /* POSE_* and TRANSFORM_EMITTER */
};

struct transforms {
    double time; /* from game_clock_map; left negative, it is the time of arrival */
    bool has_listener;
    bool jumps; /* the listener and every record */
    struct listener_properties listener;
    size_t count;
    struct transform records[];
};

/* An empty message with room for `capacity` records, all of `scene`. Fill it in, then send it. */
struct transforms *transforms_create(struct mix_scene *scene, size_t capacity);
void command_transforms(struct transforms *transforms, uint64_t at);

/* ---- The whole mix ---- */

bool command_set_hearing(struct mixer *mixer, const struct hearing_settings *settings);

/* Turns every scene's listener by a unit quaternion x, y, z, w, in the listener's own frame. */
bool command_set_head(struct mixer *mixer, const float orientation[4]);

/* Fades the output to silence for good, within 20 ms: see mixer_meters.faded_out. */
void command_fade_out(struct mixer *mixer);

/* Copies interleaved frames, after the limiter, into a ring whose item is one frame. */
struct output_capture {
    struct ring *ring;
    _Atomic uint64_t dropped; /* frames that did not fit */
    _Atomic bool detached;    /* the mixer has let go: the capture and its ring may be freed */

    /* Private to the mixer. */
    _Atomic bool leaving;
    struct output_capture *next;
};

/* Captures a scene, or the output if `scene` is NULL, from the next block. Zero all of `capture`
 * but its ring first. */
bool command_attach_capture(struct mixer *mixer, struct mix_scene *scene,
                            struct output_capture *capture);

/* `detached` follows once the open list is applied, or sooner. */
void command_detach_capture(struct mixer *mixer, struct output_capture *capture);
