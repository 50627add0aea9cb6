# Defines the string declared in src/base/version.h. The output is touched only when it changes.
#   cmake -DSOURCE_DIR=... -DVERSION=1.0.0 -DOUTPUT=version.c -P write_version.cmake

# `git archive` replaces this placeholder with the commit; see .gitattributes.
set(commit "$Format:%H$")
string(SUBSTRING "${commit}" 0 12 commit)

# Without a .git of our own, git would describe whatever repository the sources were unpacked in.
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY "${SOURCE_DIR}"
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit MATCHES "^[0-9a-f]+")
  string(APPEND VERSION " (${commit})")
endif()

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "base/version.h"

const char minifr_version[] = "@VERSION@";
]])
