#include "mix/voices/cohort.h"

#include "dsp/stream.h"
#include "mix/voices/playing.h"

static struct cohort_member *member_at(struct link *link) {
    return CONTAINER_OF(link, struct cohort_member, link);
}

void cohort_join(struct mix_voice *voice) {
    struct mix_scene *scene = voice->pack->scene;
    struct cohort_member *member = &mix_voice_extras(voice)->cohort;
    member->voice = voice;
    member->formed_at = scene->mixer->time;
    list_remove(&member->link);
    list_append(&scene->streams, &member->link);
}

void cohort_rejoin(struct mix_voice *voice) {
    if (voice->has_extras && mix_voice_extras(voice)->cohort.voice) cohort_join(voice);
}

void cohort_delay_seek(struct mix_voice *voice) {
    const struct stream *stream = voice->reader.source.stream;
    if (!stream || stream_is_fetched_on_demand(stream)) return;
    struct cohort_member *member = &mix_voice_extras(voice)->cohort;
    member->holds_seek |= member->has_company;
}

/* Whether only its decoder or a pause, which may end at any frame, could keep the voice from
 * playing in this slice. */
static bool is_due(const struct mix_voice *voice, const struct mixer *mixer) {
    if (voice->phase == VOICE_RUNNING) return true;
    return !voice->has_leader &&
           MAX(voice->start_at, mixer->time) + voice->delay < mixer->time + mixer->frames;
}

static bool holds_play(const struct cohort_member *member, const struct mixer *mixer) {
    struct mix_voice *voice = member->voice;
    if (!is_due(voice, mixer)) return false;
    /* Those that fade out for a late decoder must be done before any goes on. */
    if (member->holds_play && voice->halting) return true;
    mix_voice_rest_or_wake_decoder(voice, mixer);
    /* Twice what the voice will ask for itself, so that its own answer is never no after a yes. */
    return !mix_voice_is_ready(voice, 2 * (mixer->frames + (int)mixer->cut_frames));
}

static bool holds_seek(const struct mix_voice *voice) {
    const struct reader *reader = &voice->reader;
    if (reader->seek < 0 || voice->phase != VOICE_RUNNING) return false;
    return voice->halting || reader->splice.frames || !reader_can_seek(reader);
}

/* Asks the cohort that starts at `first`, and returns the link after its last member. */
static struct link *prepare(struct mix_scene *scene, struct link *first) {
    struct link *end = first->next;
    while (end != &scene->streams && member_at(end)->formed_at == member_at(first)->formed_at)
        end = end->next;
    bool has_company = end != first->next, play = false, seek = false;
    for (struct link *link = first; has_company && link != end; link = link->next) {
        play |= holds_play(member_at(link), scene->mixer);
        seek |= holds_seek(member_at(link)->voice);
    }
    for (struct link *link = first; link != end; link = link->next) {
        struct cohort_member *member = member_at(link);
        member->has_company = has_company;
        member->holds_play = play;
        member->holds_seek = seek;
    }
    return end;
}

void cohorts_prepare(struct mix_scene *scene) {
    for (struct link *link = scene->streams.next; link != &scene->streams;)
        link = prepare(scene, link);
}
