#include "platform/alarm.h"

bool os_alarm_init(struct os_alarm *alarm) {
    alarm->rung = false;
    if (uv_mutex_init(&alarm->lock)) return false;
    if (!uv_cond_init(&alarm->condition)) return true;
    uv_mutex_destroy(&alarm->lock);
    return false;
}

void os_alarm_destroy(struct os_alarm *alarm) {
    uv_cond_destroy(&alarm->condition);
    uv_mutex_destroy(&alarm->lock);
}

void os_alarm_ring(struct os_alarm *alarm) {
    uv_mutex_lock(&alarm->lock);
    alarm->rung = true;
    uv_cond_signal(&alarm->condition);
    uv_mutex_unlock(&alarm->lock);
}

bool os_alarm_wait(struct os_alarm *alarm, int64_t until_ns) {
    uv_mutex_lock(&alarm->lock);
    while (!alarm->rung && until_ns == OS_ALARM_NEVER)
        uv_cond_wait(&alarm->condition, &alarm->lock);
    for (int64_t left; !alarm->rung && (left = until_ns - os_now_ns()) > 0;)
        uv_cond_timedwait(&alarm->condition, &alarm->lock, (uint64_t)left);
    bool rung = alarm->rung;
    alarm->rung = false;
    uv_mutex_unlock(&alarm->lock);
    return rung;
}
