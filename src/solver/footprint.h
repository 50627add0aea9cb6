#pragma once

#include "config/case.h"

/* An estimate of the backend memory for one element, without halos, boundaries and monitors. */
double footprint_element_bytes(const Case *setup, Shape shape, Geometry geometry);
