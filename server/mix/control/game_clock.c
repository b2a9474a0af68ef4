/* Mapping a game's timestamps to mixer time, with the jitter of their arrival smoothed out. */
#include "base/numbers.h"
#include "mix/command.h"

/* A sender's clock that is this far from where it was expected has been reset or stopped. */
#define CLOCK_SLIP_SECONDS 0.1
#define CLOCK_PULL 0.02      /* the share of the error that one message corrects */
#define CLOCK_MAX_SKEW 0.005 /* the most that this may bend a derived velocity */

double game_clock_map(struct game_clock *clock, const struct mixer *mixer, double timestamp) {
    double rate = mixer_get_options(mixer)->rate, now = (double)mixer_time(mixer);
    double elapsed = (timestamp - clock->last_timestamp) * rate;
    double error = now - (clock->last_time + elapsed);
    if (clock->known && elapsed >= 0 && fabs(error) < CLOCK_SLIP_SECONDS * rate) {
        double most = elapsed * CLOCK_MAX_SKEW;
        clock->last_time += elapsed + fmax(-most, fmin(error * CLOCK_PULL, most));
    } else {
        clock->last_time = now;
    }
    clock->last_timestamp = timestamp;
    clock->known = true;
    return clock->last_time;
}
