/* Errors travel up as values; main prints the message once and exits with its status. */
#pragma once

#include <mpi.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 } Status;

typedef struct {
    Status status;
    char message[2048];
} Error;

/* Both record "place: cause; remedy" and return false, so `return error_input(...)` reads well. */
bool error_input(Error *error, const char *format, ...) PRINTF_LIKE(2);
bool error_failure(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts text, such as "case.ini:12: ", in front of the recorded message. Returns false. */
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Collective. Gives every rank the error of the lowest rank that has one; true if none has. */
bool error_agree(Error *error, MPI_Comm comm);

/* For a failure of this rank alone, such as memory or a device: prints it and ends the job. */
_Noreturn void error_abort(const char *format, ...) PRINTF_LIKE(1);
