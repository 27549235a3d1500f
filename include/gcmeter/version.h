/* The version of these headers, for C and C++. gcmeter_version() and gcmeter::version() give the one that is linked. */
#ifndef GCMETER_VERSION_H
#define GCMETER_VERSION_H

/* NOLINTBEGIN(modernize-macro-to-enum): they are for #if. */
#define GCMETER_VERSION_MAJOR 0
#define GCMETER_VERSION_MINOR 2
#define GCMETER_VERSION_PATCH 0
/* NOLINTEND(modernize-macro-to-enum) */
#define GCMETER_VERSION_NUMBER ((GCMETER_VERSION_MAJOR * 10000) + (GCMETER_VERSION_MINOR * 100) + GCMETER_VERSION_PATCH)
#define GCMETER_VERSION_STRING "0.2.0"

#endif
