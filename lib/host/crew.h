/* The threads that help with copying. */
#ifndef CLFFTW_HOST_CREW_H
#define CLFFTW_HOST_CREW_H

typedef void piece_function(const void *job, int piece);

/* Starts helpers until `threads` can work, counting the caller. They inherit its CPU affinity.
 * If the system refuses a thread, the others do its share. */
void clf_crew_hire(int threads);

/* Calls the function for each piece below `count`, in any order and on any threads, and returns
 * when all are done. Thread-safe. */
void clf_crew_run(piece_function *function, const void *job, int count);

#endif
