#include "backend/gpu_driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

bool gpu_open_library(const char *const *libraries, const GpuSymbol *symbols, int symbol_count,
                      Error *error)
{
    char complaint[512] = "";
    void *library = NULL;
    for (int i = 0; libraries[i] && !library; i++) {
        library = dlopen(libraries[i], RTLD_NOW | RTLD_LOCAL);
        if (!library && i == 0)
            snprintf(complaint, sizeof complaint, "%s", dlerror());
    }
    if (!library)
        return error_input(error, "%s", complaint);

    for (int i = 0; i < symbol_count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return error_input(error, "%s", dlerror());
        memcpy(symbols[i].pointer, &address, sizeof address);
    }
    return true;
}
