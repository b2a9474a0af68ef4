/* libpinna: the C client of Pinna, an audio server for games.
 *
 *     pinna_client *client = pinna_connect(NULL, 5.0, NULL);    // starts a daemon if none runs
 *     pinna_sound engine = pinna_sound_load(client, "engine.ogg", NULL);
 *
 *     pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
 *     options.loop = 1;
 *     options.position = car.position;
 *     pinna_voice hum = pinna_play(client, engine, &options);
 *
 *     while (running) {
 *         pinna_voice_move(client, hum, car.position);
 *         pinna_flush(client);                                  // the whole frame, in one write
 *
 *         pinna_event event = PINNA_EVENT_INIT;
 *         while (pinna_poll_event(client, &event)) react(&event);
 *     }
 *     pinna_disconnect(client);
 *
 * Calls that do not wait
 *     A function with no `timeout` never waits for the daemon. It adds a message to a buffer, which
 *     pinna_flush() sends. One that creates something returns its handle at once, and the handle
 *     can be used at once. If the daemon refuses the call, a PINNA_EVENT_ERROR says why.
 *
 * Calls that wait
 *     A function with a `timeout` (seconds, or PINNA_FOREVER) flushes, waits for the answer, and
 *     returns a status. On failure it describes the cause in `error`, unless that is NULL.
 *
 * Handles
 *     Each kind is a struct of one member, `id`, and an id of 0 is no object. A handle is never
 *     given out twice, so using one whose object has ended does nothing.
 *
 * Options and results
 *     These structs start with their own size, have no padding, and only ever grow at the end, so
 *     a program keeps working with a newer library. Start each from its _INIT macro, which holds
 *     the real defaults: 0 means 0. NULL in place of options means all the defaults. A field with
 *     no fixed default starts as PINNA_UNSET.
 *
 * When the daemon is stuck
 *     The buffer is bounded. Newer transforms and settings replace older ones, new plays fail, and
 *     a stop is never dropped.
 *
 * When the daemon dies
 *     Calls are harmless, and PINNA_EVENT_DISCONNECTED arrives. The library keeps trying from
 *     within pinna_flush() and pinna_poll_event(), and PINNA_EVENT_RECONNECTED says when to load
 *     the sounds again. A NULL client is harmless too, so a game can run without sound.
 *
 * Threads and signals
 *     Every function but pinna_disconnect() may be called from several threads at once. The
 *     library starts no thread, installs no signal handler and never raises SIGPIPE.
 *
 * Other languages
 *     Each macro has a function or a plain number that stands in for it, and every field has a
 *     fixed width or is a pointer. Booleans are int32_t, text is UTF-8.
 *
 * Units
 *     Seconds, Hz, linear gain, degrees and world units. `time` and `at` count mixed frames since
 *     the daemon started. Space is right-handed: the listener faces -Z, with +Y up.
 */
#pragma once

#include "pinna/types.h" /* statuses, errors, handles, vectors */

#include "pinna/client.h" /* connecting, flushing, waiting, rendering */
#include "pinna/event.h"  /* what the daemon reports */

#include "pinna/motion.h" /* the listener, transforms, emitters, 2D helpers */
#include "pinna/sound.h"  /* files, streams, tones and feeds */
#include "pinna/voice.h"  /* playing, changing and stopping */

#include "pinna/bus.h"       /* the mixing desk */
#include "pinna/cue.h"       /* cues, banks and physics contacts */
#include "pinna/device.h"    /* devices, capture and recording */
#include "pinna/effect.h"    /* equalisers, compressors and other effects */
#include "pinna/geometry.h"  /* the level's triangles */
#include "pinna/group.h"     /* ending a level's things in one call */
#include "pinna/music.h"     /* tempo, beats and bars */
#include "pinna/playheads.h" /* where many voices have got to */
#include "pinna/playlist.h"  /* sounds joined with no gap */
#include "pinna/scene.h"     /* scene settings, reverb, the hearing profile */
#include "pinna/snapshot.h"  /* states of the mix, such as "paused" */

#include "pinna/call.h" /* any method of the protocol */
