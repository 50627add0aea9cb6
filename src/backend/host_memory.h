#pragma once

#include "backend/backend.h"

/* Sets the memory and channel operations, and `synchronize`, of a backend that works in the host's
 * own memory, where there is nothing to copy or to wait for. */
void host_memory_install(Backend *backend);
