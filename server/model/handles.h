/* The old path of this header. */
#include "model/core/handles.h"
