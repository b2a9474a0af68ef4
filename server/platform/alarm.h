/* Lets one thread sleep until a time, and another wake it early. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "platform/clocks.h"

struct os_alarm {
    uv_mutex_t lock;
    uv_cond_t condition;
    bool rung;
};

#define OS_ALARM_NEVER INT64_MAX

bool os_alarm_init(struct os_alarm *alarm);
void os_alarm_destroy(struct os_alarm *alarm);

/* A ring that nobody waits for ends the next wait. */
void os_alarm_ring(struct os_alarm *alarm);

/* True when the alarm was rung, and false when os_now_ns() reached `until_ns` first. */
bool os_alarm_wait(struct os_alarm *alarm, int64_t until_ns);
