/* Messages for people. Only rank 0 prints, so every rank may call these. Each adds a newline. */
#pragma once

#include "base/error.h"

void log_set_quiet(bool quiet);
bool log_is_quiet(void);

/* To standard output, unless quiet. */
void log_info(const char *format, ...) PRINTF_LIKE(1);

/* To standard error, quiet or not. */
void log_warning(const char *format, ...) PRINTF_LIKE(1);

/* "1.5 GiB" and the like, for use as `log_bytes(n).text`. */
typedef struct {
    char text[24];
} ByteText;
ByteText log_bytes(double bytes);
