/* The old names of the expiring count. */
#include "model/core/expiring_count.h"

#define tally expiring_count
#define tally_add expiring_count_add
#define tally_advance expiring_count_advance
