/* Decides, once for each use and culprit, whether a suppression matches. Asking again costs two look-ups. */
#ifndef UNDEFGRIND_REPORT_VERDICT_H
#define UNDEFGRIND_REPORT_VERDICT_H

#include "report/suppression.h"

typedef struct Verdict {
    struct Verdict *next;
    UWord key;
    Suppression *suppression; /* NULL if the use is to be reported */
    const Culprit *culprit;   /* NULL in a verdict on the use alone */
    Bool counted;             /* among the suppression's contexts */
} Verdict;

/* On the use, whatever it has met. */
Verdict *verdict_on_use(const Use *use);

/* For a use that `on_use` has let pass. */
Verdict *verdict_on_origin(const Verdict *on_use, const Use *use, Origin origin);

/* Call when there are new suppressions. */
void verdicts_forget(void);

#endif
