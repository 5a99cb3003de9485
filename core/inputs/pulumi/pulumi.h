#ifndef CORE_INPUTS_PULUMI_PULUMI_H
#define CORE_INPUTS_PULUMI_PULUMI_H

#include "core/inputs/intake.h"

extern const struct input input_pulumi;
extern const struct tool tool_pulumi;

#endif
