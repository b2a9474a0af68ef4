/* The old path of this header. */
#include "model/core/client.h"
