#include "media/sndfile_open.h"

#include "platform/mutex.h"

SNDFILE *sndfile_open(SF_VIRTUAL_IO callbacks, void *context, int mode, SF_INFO *info,
                      enum fault_code code, struct fault *fault) {
    /* libsndfile keeps the reason in a global of its own, so the lock must be one too. */
    static struct os_mutex lock;
    os_mutex_lock(&lock);
    SNDFILE *file = sf_open_virtual(&callbacks, mode, info, context);
    if (!file) fault_format(fault, code, "%s", sf_strerror(NULL));
    os_mutex_unlock(&lock);
    return file;
}
