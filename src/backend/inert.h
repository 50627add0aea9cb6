#pragma once

#include "backend/backend.h"

/* Leaves a backend able to compile and nothing else: its memory is the host's and nothing runs. */
void inert_install(Backend *backend);
