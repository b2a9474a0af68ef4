/* EFX's effects and filters, which only hold settings, and the slots in which effects run. */
#pragma once

#include "al/properties.h"

extern const struct property slot_properties[];

/* `filter` may be NULL for none. */
struct band_gains filter_gains(const struct efx_object *filter);
