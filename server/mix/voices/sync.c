#include "mix/voices/sync.h"

static struct sync *sync_of(const struct mix_voice *voice) {
    return &mix_voice_extras(voice)->sync;
}

void sync_follow(struct mix_voice *voice, struct mix_voice *leader, double offset) {
    struct sync *sync = sync_of(voice);
    sync->leader = leader;
    sync->offset = offset;
    list_append(&sync_of(leader)->followers, &sync->following);
    voice->awaits_sync = true;
}

/* For a voice that has been mixed up to `time`. */
static struct playhead_mark mark_of(const struct mix_voice *voice, uint64_t time) {
    if (voice->phase != VOICE_RUNNING) return (struct playhead_mark){0};
    const struct reader *reader = &voice->reader;
    const struct sample_view *view = &reader->job.view;
    const struct playhead *head = voice->halting ? &voice->halt_playhead : &reader->job.playhead;
    bool moves = !voice->halting && voice->transport.target > 0;
    return (struct playhead_mark){
        .time = time,
        .frame = (double)reader_frame(reader, head) + (double)head->fraction / STEP_ONE,
        .step = moves ? (double)reader->job.step / STEP_ONE : 0,
        .loop_start = (double)view->loop_start,
        .loop_length =
            head->looped && view->loop_end ? (double)(view->loop_end - view->loop_start) : 0,
        .rate = reader->source.rate};
}

/* Puts the voice's playhead where the mark's was at `now`. With no mark, only the offset counts. */
static void align(struct mix_voice *voice, const struct playhead_mark *mark, uint64_t now) {
    double rate = voice->reader.source.rate, frame = 0;
    if (mark->rate && mark->time >= now) {
        frame = mark->frame - (double)(mark->time - now) * mark->step;
        if (mark->loop_length > 0 && frame < mark->loop_start)
            frame += ceil((mark->loop_start - frame) / mark->loop_length) * mark->loop_length;
        frame = MAX(frame, 0) * (rate / mark->rate);
    }
    reader_place(&voice->reader, frame + round(sync_of(voice)->offset * rate));
}

static bool is_deferred(const struct mix_voice *voice) {
    return !voice->has_leader && !list_is_empty(&voice->following);
}

int sync_wait(struct mix_voice *voice, uint64_t now, int frames) {
    struct mix_scene *scene = voice->pack->scene;
    struct sync *sync = sync_of(voice);
    const struct mix_voice *leader = sync->leader;
    uint64_t end = scene->mixer->time + scene->mixer->frames;
    if (!voice->reader.source.channels || is_deferred(voice)) return frames;
    if (leader && (sync->deferred_until != end || is_deferred(leader))) {
        sync->deferred_until = end;
        voice->start_at = now;
        list_append(&scene->syncing, &voice->following);
        return frames;
    }
    if (leader && leader->phase == VOICE_WAITING) return frames;
    if (leader && leader->started_at > now)
        return (int)MIN(leader->started_at - now, (uint64_t)frames);

    const struct playhead_mark mark = leader ? mark_of(leader, end) : sync->last_mark;
    align(voice, &mark, now);
    list_remove(&sync->following);
    voice->awaits_sync = false;
    return 0;
}

void sync_trail(struct mix_voice *voice) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    const struct mix_voice *leader = sync_of(voice)->leader;
    if (!leader) return;
    const struct playhead_mark mark = mark_of(leader, mixer->time + mixer->frames);
    align(voice, &mark, mixer->time);
}

void sync_leave(struct mix_voice *voice, uint64_t time) {
    list_remove(&sync_of(voice)->following);
    LIST_EACH(link, &sync_of(voice)->followers) {
        struct sync *follower = CONTAINER_OF(link, struct sync, following);
        follower->last_mark = mark_of(voice, time);
        follower->leader = NULL;
        list_remove(link);
    }
}
