/* Loads compiled code from memory, so that a rank needs no folder to write it in. */
#pragma once

#include "backend/cache.h"

typedef struct {
    void *handle; /* for dlsym */
    int descriptor;
} SharedObject;

bool shared_object_open(SharedObject *object, Blob code, Error *error);
void shared_object_close(SharedObject *object);
