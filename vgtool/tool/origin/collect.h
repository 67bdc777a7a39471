/* The garbage collector for origins. Frees the nodes and mixed records that no shadow refers to any more. */
#ifndef UNDEFGRIND_ORIGIN_COLLECT_H
#define UNDEFGRIND_ORIGIN_COLLECT_H

void origins_init(void);

/* Call between runs of client code, when only memory and registers hold origins. */
void origins_collect_if_due(void);

/* Call now and then while origins are made. Ends the running thread's time slice if a collection is due. */
void origins_hurry_if_due(void);

#endif
