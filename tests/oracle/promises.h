/* Checks of what the library promises besides accurate results. They fail the running test. */
#ifndef CLFFTW_ORACLE_PROMISES_H
#define CLFFTW_ORACLE_PROMISES_H

#include "spec.h"

/* For the rest of the test. */
void capture_stderr(void);

const char *stderr_text(void);

/* What was captured is one message of the library's, which holds `cause`. */
void assert_one_line(const char *cause);

/* Plans on NULL arrays, which also means in place. */
void *plan_on_null(struct spec spec, unsigned flags);

/* Planning gives NULL and one message. */
void assert_refused(struct spec spec, const char *cause);

/* A spec with an empty loop plans and executes without touching its arrays. */
void assert_does_nothing(struct spec spec);

/* Spoils the third transform of the spec's one loop. The others must not change by a bit, which
 * also shows that executes repeat. Tries the general kernels and the specialised ones. */
void assert_nan_stays_in_its_transform(struct spec spec);

/* Plans one spec, and passes the plan to the new-array execute function of another. */
void execute_as(struct spec planned, struct spec executed);

#endif
