/* Keeps a fork from copying the state that a child needs while it is half changed, or locked:
 * FFTW's planner, wisdom, and the list of loaded objects. Work on the device never delays a fork.
 */
#ifndef CLFFTW_COMPAT_FORKS_H
#define CLFFTW_COMPAT_FORKS_H

/* Between these, a fork waits and the thread cannot be cancelled. They nest. */
void clf_hold_forks(void);
void clf_release_forks(void);

#endif
