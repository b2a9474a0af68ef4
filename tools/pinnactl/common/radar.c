#include "common/radar.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

enum { MIDDLE_COLUMN = RADAR_COLUMNS / 2, MIDDLE_ROW = RADAR_ROWS / 2, RIM_DOTS = 24 };

void radar_clear(struct radar *radar, float range) {
    radar->range = range;
    for (int row = 0; row < RADAR_ROWS; row++) {
        memset(radar->rows[row], ' ', RADAR_COLUMNS);
        radar->rows[row][RADAR_COLUMNS] = '\0';
    }
    for (int dot = 0; dot < RIM_DOTS; dot++) {
        float angle = 2 * PI_F * (float)dot / RIM_DOTS;
        radar_mark(radar, range * sinf(angle), range * cosf(angle), '.');
    }
    radar_mark(radar, 0, 0, '^');
}

void radar_mark(struct radar *radar, float right, float ahead, char mark) {
    float reach = fmaxf(radar->range, hypotf(right, ahead));
    long column = MIDDLE_COLUMN + lroundf(clampf(right / reach, -1, 1) * MIDDLE_COLUMN);
    long row = MIDDLE_ROW - lroundf(clampf(ahead / reach, -1, 1) * MIDDLE_ROW);
    radar->rows[row][column] = mark;
}

const char *bearing_name(float right, float ahead) {
    static const char *const names[] = {"ahead",  "ahead right", "right", "behind right",
                                        "behind", "behind left", "left",  "ahead left"};
    if (right == 0 && ahead == 0) return "here";
    return names[(unsigned long)lroundf(atan2f(right, ahead) * 4 / PI_F) % COUNT_OF(names)];
}
