/* Runs the rules, and decides which finding stands for which. */
#ifndef CORE_JUDGE_HEARING_H
#define CORE_JUDGE_HEARING_H

#include "core/judge/judgement.h"

/* Fills the judgement's findings, in the rules' order, with their waivers. */
void hear_rules(struct judgement *judgement);

#endif
