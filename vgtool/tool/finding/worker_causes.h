/* A DataLoader forks several workers for each epoch, and all meet the same bug. So these processes share a set of the
   causes that their batches have had, and only the first to meet one in a test reports it. */
#ifndef UNDEFGRIND_FINDING_WORKER_CAUSES_H
#define UNDEFGRIND_FINDING_WORKER_CAUSES_H

#include "pub_tool_basics.h"

/* Call it before a worker is forked. Without it, or if the system refuses, each worker reports for itself. */
void worker_causes_share(void);

/* Whether this process is the one to report the cause. `test` may be NULL. */
Bool worker_causes_claim(ULong cause, const HChar *test);

#endif
