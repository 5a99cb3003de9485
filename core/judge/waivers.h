/* A policy's waivers and a plan's acknowledgements. */
#ifndef CORE_JUDGE_WAIVERS_H
#define CORE_JUDGE_WAIVERS_H

#include "core/judge/judgement.h"

/* Sets what the finding says of being waived. */
void waivers_apply(const struct judgement *judgement, struct finding *finding);

#endif
