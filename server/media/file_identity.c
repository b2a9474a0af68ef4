#include "media/file_identity.h"

#include "platform/files.h"

struct file_identity file_identity_of(int descriptor) {
    struct os_file_status status = {0};
    os_file_status(descriptor, &status);
    os_file_await_new_time(&status); /* so that any later write changes the identity */
    return (struct file_identity){status.device, status.inode, status.size, status.modified,
                                  status.changed};
}
