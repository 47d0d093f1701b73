/* The threads that help with copying. */
#ifndef CLFFTW_HOST_CREW_H
#define CLFFTW_HOST_CREW_H

typedef void piece_function(const void *job, int piece);

/* Starts helpers until `threads` can work, counting the caller. They inherit its CPU affinity.
 * If the system refuses a thread, the others do its share. */
void clf_crew_hire(int threads);

struct shift;

/* Has the function called for each piece below `count`, in any order and on any threads. The job
 * must last until the shift is finished. NULL if the pieces are done already. Thread-safe. */
struct shift *clf_crew_start(piece_function *function, const void *job, int count);

/* Helps with the pieces that are left, and returns when all are done. NULL is allowed. */
void clf_crew_finish(struct shift *shift);

#endif
