/* Makes the planner take this device for another. A pose lasts for the rest of the test. */
#ifndef CLFFTW_ORACLE_POSE_H
#define CLFFTW_ORACLE_POSE_H

struct limits {
    int group_size, wave_size, local_kib;
};

/* As a GPU. */
void pose_as(struct limits other);

void pose_as_cpu(struct limits other);

#endif
