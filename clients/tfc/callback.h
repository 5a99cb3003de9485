/* Tells the platform a run task's result. */
#ifndef CLIENTS_TFC_CALLBACK_H
#define CLIENTS_TFC_CALLBACK_H

#include "clients/tfc/result.h"
#include "clients/tfc/session.h"

enum tfc_delivery {
    TFC_DELIVERED,
    TFC_ALREADY_FINAL, /* An earlier try, or another replica, got there. */
    TFC_UNDELIVERED,
};

/*
 * Tries until the session ends. Outcomes that the platform refuses are dropped
 * from `result`, so that the verdict still arrives. `reply` is the last one.
 */
enum tfc_delivery tfc_send_verdict(struct tfc_session *session,
                                   struct tfc_result *result,
                                   struct tfc_reply *reply);

/*
 * One short try, whose failure does no harm. It has its own connection, so it
 * may be called from the session's `tick`.
 */
void tfc_send_progress(const struct tfc_session *session, const char *message);

#endif
