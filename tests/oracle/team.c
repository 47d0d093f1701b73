#include "team.h"

#include <check.h>
#include <pthread.h>

struct member {
    pthread_t thread;
    pthread_barrier_t *start;
    bool (*work)(int, void *);
    void *shared;
    int number;
    bool succeeded;
};

static void *run_member(void *argument)
{
    struct member *member = argument;
    pthread_barrier_wait(member->start);
    member->succeeded = member->work(member->number, member->shared);
    return NULL;
}

bool team_run(bool (*work)(int member, void *shared), void *shared)
{
    struct member members[TEAM_SIZE];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, TEAM_SIZE);
    for (int i = 0; i < TEAM_SIZE; i++) {
        members[i] = (struct member){.start = &start, .work = work, .shared = shared, .number = i};
        if (pthread_create(&members[i].thread, NULL, run_member, &members[i]) != 0)
            ck_abort_msg("cannot start a thread");
    }
    bool succeeded = true;
    for (int i = 0; i < TEAM_SIZE; i++) {
        pthread_join(members[i].thread, NULL);
        succeeded &= members[i].succeeded;
    }
    pthread_barrier_destroy(&start);
    return succeeded;
}
