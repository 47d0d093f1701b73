/* Runs one function on several threads at once. */
#ifndef CLFFTW_ORACLE_TEAM_H
#define CLFFTW_ORACLE_TEAM_H

#include <stdbool.h>

enum { TEAM_SIZE = 16 };

/* Members are numbered from 0 and start together. Returns whether all of them returned true. */
bool team_run(bool (*work)(int member, void *shared), void *shared);

#endif
