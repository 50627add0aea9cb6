#pragma once

/* The release and the commit it was built from, such as "1.0.0 (1a2b3c4d5e6f)". The commit ends in
 * "-dirty" if the tree had changes, and is left out if it is unknown. The build defines it. */
extern const char minifr_version[];
