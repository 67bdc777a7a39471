/* Decides, once for each use and cause site, whether a suppression matches. Asking again costs two look-ups. */
#ifndef UNDEFGRIND_FINDING_SUPPRESSION_CACHE_H
#define UNDEFGRIND_FINDING_SUPPRESSION_CACHE_H

#include "finding/suppression.h"

typedef struct SuppressionMatch {
    struct SuppressionMatch *next;
    UWord key;
    Suppression *suppression;    /* NULL if the use is to be reported */
    const CauseSite *cause_site; /* NULL in a match on the use alone */
    Bool counted;                /* among the suppression's contexts */
    ULong scope;                 /* the last scope that has recorded the cause site */
    ULong last_scan;             /* the last scan of a buffer that has met it */
} SuppressionMatch;

/* On the use, whatever it has met. */
SuppressionMatch *suppression_cache_for_use(const Use *use);

/* For a use that `on_use` has let pass. */
SuppressionMatch *suppression_cache_for_origin(const SuppressionMatch *on_use, const Use *use, Origin origin);

/* Call when there are new suppressions. */
void suppression_cache_clear(void);

#endif
