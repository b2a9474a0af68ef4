/* The clock, under the name that model/devices/ knows it by. */
#pragma once

#include "platform/clocks.h"

#define now_ns os_now_ns
