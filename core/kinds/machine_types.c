#include "core/kinds/machine_types.h"

void read_machine_type(struct reading *reading, struct field resource,
                       const char *path, struct group_state *state)
{
    state->machine_type = reading_text(reading, resource, path);
    state->secret_machine = field_is_sensitive(field_get(resource, path));
}

void read_machine_types(struct reading *reading, struct field list,
                        const char *path, struct group_state *state)
{
    state->machine_type = reading_list(reading, list, path);
    for (struct field each = field_first(list); each.value != NULL;
         each = field_next(each))
        state->secret_machine |=
            field_is_sensitive(path != NULL ? field_get(each, path) : each);
}
