/* Reads the pages and packets of the Vorbis, Opus or FLAC stream in one link, through libogg. */
#pragma once

#include <ogg/ogg.h>

#include "media/input.h"

struct ogg_reader {
    struct input input;
    ogg_sync_state sync;
    ogg_stream_state stream;
    int serial;
    int64_t page_start, page_end; /* of the page that was read last */
};

/* False when the link has no such stream. Close it either way. The first packet is then ready. */
bool ogg_reader_open(struct ogg_reader *reader, const struct input *link);
void ogg_reader_close(struct ogg_reader *reader);

/* Goes to a page's start, and forgets what was buffered. */
void ogg_reader_seek(struct ogg_reader *reader, int64_t offset);

/* Takes in the stream's next page, whose packets ogg_stream_packetout() then gives. */
bool ogg_reader_next_page(struct ogg_reader *reader, ogg_page *page);

/* The packet is good until the next call. Damaged pages are skipped. */
bool ogg_reader_next_packet(struct ogg_reader *reader, ogg_packet *packet);
