/* pinnactl's output. Names and messages come from other clients and from files, so all text goes
 * through here, where control characters are made visible and cannot act on the terminal. */
#pragma once

#include "common/session.h"
#include "protocol/writer.h"

/* One line on stdout. The newline is added. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "pinnactl: ..." on stderr. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* With --json, one line of JSON; otherwise a "key: value" line for each field. */
void print_reply(const struct session *session, const pinna_reply *reply);

/* A value on one line, as KEY=VALUE words after `prefix`. */
void print_pairs(const char *prefix, const struct wire_value *value);

/* Whether stdout is a terminal that can be redrawn. If not, print plain lines. */
bool output_is_screen(void);
