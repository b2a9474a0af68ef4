/* The token: the secret that TCP clients must give. It is kept in a file, and never appears on a
 * command line or in a log. */
#pragma once

#include "protocol/fault.h"

enum { TOKEN_SIZE = 1024 };

/* Reads the token, without the white space around it. A missing file is made with a random token,
 * for this user alone. */
bool token_load(char token[TOKEN_SIZE], const char *path, struct fault *fault);
