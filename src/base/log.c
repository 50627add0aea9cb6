#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/comm.h"
#include "base/macros.h"

static bool is_quiet;

void log_set_quiet(bool quiet)
{
    is_quiet = quiet;
}

bool log_is_quiet(void)
{
    return is_quiet;
}

static void print_line(FILE *stream, const char *prefix, const char *format, va_list values)
{
    if (comm_world_rank() != 0)
        return;
    fputs(prefix, stream);
    vfprintf(stream, format, values);
    fputc('\n', stream);
    fflush(stream);
}

void log_info(const char *format, ...)
{
    if (is_quiet)
        return;
    va_list values;
    va_start(values, format);
    print_line(stdout, "", format, values);
    va_end(values);
}

void log_warning(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line(stderr, "minifr: warning: ", format, values);
    va_end(values);
}

ByteText log_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    int unit = 0;
    for (; bytes >= 1024 && unit + 1 < LENGTH(units); unit++)
        bytes /= 1024;
    ByteText result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit ? 1 : 0, bytes, units[unit]);
    return result;
}
