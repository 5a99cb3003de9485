/* The source of a run task, which never decides whether its plan is judged. */
#ifndef HANDLERS_TASK_SOURCE_H
#define HANDLERS_TASK_SOURCE_H

#include "clients/tfc/session.h"
#include "gate/upload.h"

/*
 * Gives `check` the notice's source, or the reason why there is none. Fills
 * `upload`, which starts as `{ 0 }`. The notice must have offered a source.
 */
void task_source_fetch(struct tfc_session *session, struct check *check,
                       struct upload *upload);

#endif
