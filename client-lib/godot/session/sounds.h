/* Godot's imported streams as Pinna's sounds. The bytes come from the resource, so a stream inside
 * a pack is like any other. Each is sent once, and freed when Godot frees it. */
#pragma once

#include "binding/variant.h"

/* Whether the stream is a recording (WAV, Ogg Vorbis or MP3), and not made as it plays. */
bool stream_is_recording(variant *stream);

/* The sound of a recording, or 0 if it cannot be had. Errors name the node. */
uint64_t sound_of(variant *stream, GDObjectInstanceID node);

/* In seconds of the sound. A loop with no end of its own has 0. */
struct loop {
    bool is_on;
    double start, end;
};
struct loop loop_of(variant *stream);

/* Frees the sounds of some streams that have gone; or of all. */
void sounds_sweep(void);
void sounds_forget(void);
