/* Where things are around the listener: as a small map seen from above, and in words. */
#pragma once

enum { RADAR_COLUMNS = 29, RADAR_ROWS = 13 };

struct radar {
    char rows[RADAR_ROWS][RADAR_COLUMNS + 1];
    float range; /* from the centre to the edge */
};

/* Empty, with the listener in the middle, facing up. */
void radar_clear(struct radar *radar, float range);

/* What is out of range is drawn at the edge. */
void radar_mark(struct radar *radar, float right, float ahead, char mark);

/* Such as "ahead left". */
const char *bearing_name(float right, float ahead);
